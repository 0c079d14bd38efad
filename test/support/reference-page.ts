// Writes docs/reference.md from the commands and the schemas.
import type { Command, Option } from "commander";
import { z } from "zod";
import { program } from "../../src/cli/program.js";
import { JobRequest } from "../../src/core/jobs.js";
import { Facts, KgToTextRequest, Triple, VerifyRequest } from "../../src/core/schemas.js";
import { ScoreRequest } from "../../src/core/scores.js";
import { StoryRequest } from "../../src/core/story.js";

/** A flag that this many commands have is listed once, except `--json`, whose meaning varies. */
const SHARED_BY = 3;

const REQUESTS: [title: string, use: string, schema: z.ZodObject, base?: z.ZodObject][] = [
  ["Facts", "For `POST /glossary` and `engine.glossary`, and part of the next two.", Facts],
  ["Text request", "For `POST /kg-to-text` and `engine.kgToText`, besides the facts.", KgToTextRequest, Facts],
  ["Verify request", "For `POST /verify` and `engine.verify`, besides the facts.", VerifyRequest, Facts],
  ["Triple", "One of `triples`, as an object.", Triple],
  ["Story request", "For `POST /story` and `engine.story`.", StoryRequest],
  ["Score request", "For `POST /score` and `score`.", ScoreRequest],
  ["Job request", "For `POST /jobs`.", JobRequest],
];

const code = (text: unknown) => `\`${text}\``;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length === 0 ? "" : [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

const commandsOf = (command: Command): Command[] =>
  command.commands.length > 0 ? command.commands.flatMap(commandsOf) : [command];
const nameOf = (command: Command): string => (command.parent ? `${nameOf(command.parent)} ` : "") + command.name();
const optionsOf = (command: Command) => command.options.filter(({ hidden }) => !hidden);
const keyOf = ({ flags, description }: Option) => `${flags} ${description}`;

function flagRow({ flags, description, argChoices, defaultValue, mandatory, envVar }: Option): string[] {
  const notes = [
    mandatory && "required",
    argChoices && `one of ${argChoices.map(code).join(", ")}`,
    ["string", "number"].includes(typeof defaultValue) && `default ${code(defaultValue)}`,
  ];
  return [
    code(flags),
    [description.replaceAll("<", "\\<"), ...notes].filter(Boolean).join("; "),
    envVar ? code(envVar) : "",
  ];
}

const flagTable = (options: Option[]) => table(["Flag", "Meaning", "Variable"], options.map(flagRow));

function commandSections(): string[] {
  const commands = commandsOf(program());
  const all = commands.flatMap(optionsOf);
  const isShared = (option: Option) =>
    option.long !== "--json" && all.filter((other) => keyOf(other) === keyOf(option)).length >= SHARED_BY;
  const own = commands.flatMap((command) => {
    const shared = optionsOf(command).filter(isShared);
    return [
      `### ${nameOf(command).replace("graphtell ", "")}`,
      `${code(`${nameOf(command)} ${command.usage()}`)}: ${command.description().replace(/\.?$/, ".")}`,
      table(
        ["Argument", "Meaning"],
        command.registeredArguments.map((argument) => [code(argument.name()), argument.description]),
      ),
      flagTable(optionsOf(command).filter((option) => !isShared(option))),
      shared.length > 0 ? `[Shared flags](#shared-flags): ${shared.map(({ long }) => code(long)).join(", ")}.` : "",
    ];
  });
  const shared = new Map(all.filter(isShared).map((option) => [keyOf(option), option]));
  return [...own, "### Shared flags", flagTable([...shared.values()])];
}

function typeOf(schema: z.core.JSONSchema.JSONSchema): string {
  if (schema.enum) return schema.enum.map((value) => code(JSON.stringify(value))).join(", ");
  const { type, minimum, maximum, maxLength, maxItems } = schema;
  const number = (value: number) => value.toLocaleString("en");
  const limits = [
    minimum! > Number.MIN_SAFE_INTEGER && `from ${number(minimum!)}`,
    maximum! < Number.MAX_SAFE_INTEGER && `to ${number(maximum!)}`,
    maxLength && `of up to ${number(maxLength)} characters`,
    maxItems && `of up to ${number(maxItems)}`,
  ];
  return [type, ...limits].filter(Boolean).join(" ");
}

const requestSections = (): string[] =>
  REQUESTS.flatMap(([title, use, schema, base]) => {
    const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: "input" });
    const rows = Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>)
      .filter(([name]) => !base?.shape[name])
      .map(([name, field]) => [
        code(name),
        typeOf(field) + (required.includes(name) ? ", required" : ""),
        field.description ?? "",
      ]);
    return [`### ${title}`, use, table(["Field", "Type", "Meaning"], rows)];
  });

export function referencePage(): string {
  const parts = [
    "# Flags and fields",
    "Every command's flags and every request's fields. `npm run reference` writes this page from the code.",
    ...["## Commands", ...commandSections(), "## Requests", ...requestSections()],
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
