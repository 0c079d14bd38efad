import { Command } from "commander";
import { packageInfo } from "../system/package-info.js";
import { useSpellings } from "../core/spelling.js";
import { batchCommand } from "./batch.js";
import { type CreateEngine, createEngineApart, createEngineLazily, createStorytellerLazily } from "./engine.js";
import { evalCommand } from "./eval.js";
import { EXIT, reportError } from "./exit.js";
import { glossaryCommand } from "./glossary.js";
import { importAdapterCommand } from "./import-adapter.js";
import { mcpCommand } from "./mcp.js";
import { doctorCommand, pullCommand } from "./models.js";
import { printable, tell } from "./print.js";
import { scoreCommand } from "./score.js";
import { serveCommand } from "./serve.js";
import { AS_FLAGS } from "./spelling.js";
import { storyCommand } from "./story.js";
import { textCommand } from "./text.js";
import { trainCommand } from "./train.js";
import { triplesCommand } from "./triples.js";
import { verifyCommand } from "./verify.js";
import { workerCommand } from "./worker.js";

/** Runs one command line, and leaves its status in `process.exitCode`. */
export async function run(args: string[], createEngine?: CreateEngine): Promise<void> {
  useSpellings([AS_FLAGS]);
  // Compose files and CI systems pass an unset variable on as an empty one.
  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith("GRAPHTELL_") && value === "") delete process.env[name];
  }
  // Kubernetes sets this to an address in every pod beside a service that is called graphtell.
  if (/^[a-z]+:\/\//.test(process.env.GRAPHTELL_PORT ?? "")) delete process.env.GRAPHTELL_PORT;
  try {
    await program(createEngine).parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = reportError(error);
  }
}

/** A reader that stops reading, as `head` does, has had all it wants; a lost log stops no work. */
export function handleClosedPipes(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") process.exit();
    tell(`error: Cannot write the result: ${error.message}`);
    process.exit(EXIT.failed);
  });
}

export function program(given?: CreateEngine): Command {
  const [createEngine, createStoryteller] = [given ?? createEngineLazily, given ?? createStorytellerLazily];
  const { version, description } = packageInfo();
  const root = new Command("graphtell").description(description).version(version);
  const commands = [
    textCommand(createEngine),
    verifyCommand(createEngine),
    storyCommand(createStoryteller),
    triplesCommand(),
    glossaryCommand(),
    batchCommand(createEngine, createStoryteller),
    serveCommand(given ?? createEngineApart),
    workerCommand(given ?? createEngineApart),
    mcpCommand(given ?? createEngineApart, createStoryteller),
    scoreCommand(),
    evalCommand(createEngine),
    trainCommand(),
    importAdapterCommand(),
    pullCommand(),
    doctorCommand(),
  ];
  for (const command of commands) root.addCommand(command);
  throwInsteadOfExiting(root);
  return root;
}

function throwInsteadOfExiting(command: Command): void {
  command
    .exitOverride()
    .showHelpAfterError("Add --help for the usage.")
    .configureOutput({ outputError: (message, write) => write(printable(message)) });
  command.commands.forEach(throwInsteadOfExiting);
}
