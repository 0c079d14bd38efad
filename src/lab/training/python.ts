import { execFile, spawn } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { GraphtellError } from "../../core/errors.js";
import { packagePath } from "../../core/package.js";
import { cacheFolder, workFolder } from "../../models/store/cache.js";
import type { FetchOptions } from "../../models/store/files.js";
import { withLock } from "../../models/store/lock.js";

export interface Python {
  command: string;
  /** Such as "3.11". */
  version: string;
}

interface SetUpOptions extends FetchOptions {
  onNotice(message: string): void;
}

const OLDEST_MINOR = 11;
const IS_WINDOWS = process.platform === "win32";
const run = promisify(execFile);

/** `GRAPHTELL_PYTHON`, or the Python on the path. */
export async function findPython(): Promise<Python> {
  const named = process.env.GRAPHTELL_PYTHON;
  const command = named || (IS_WINDOWS ? "python" : "python3");
  const refusal = (why: string) =>
    new GraphtellError(
      "training_failed",
      `Training needs Python 3.${OLDEST_MINOR} or later, and ${command}${named ? " (GRAPHTELL_PYTHON)" : ""} ${why}. ` +
        "Install it, or set GRAPHTELL_PYTHON to the path of one.",
    );
  const { stdout, stderr } = await run(command, ["--version"]).catch((error: NodeJS.ErrnoException) => {
    throw refusal(error.code === "ENOENT" ? "was not found" : "does not run");
  });
  const [, major, minor] = /^Python (\d+)\.(\d+)/.exec(stdout + stderr) ?? [];
  if (!major) throw refusal("is not Python");
  if (Number(major) < 3 || Number(minor) < OLDEST_MINOR) throw refusal(`is ${major}.${minor}`);
  return { command, version: `${major}.${minor}` };
}

/** The command of a Python that has these packages: the given one, or an environment in the cache, made on first use. */
export async function withRequirements(python: Python, requirements: string, options: SetUpOptions): Promise<string> {
  const check = run(python.command, [packagePath("trainer/has_requirements.py"), requirements]);
  if (await check.then(Boolean, () => false)) return python.command;

  const key = `python-${python.version}-${hash("sha256", await readFile(requirements)).slice(0, 12)}`;
  const folder = join(cacheFolder(), "environments", key);
  const isReady = () => existsSync(commandIn(folder));
  if (!isReady()) {
    await withLock(key, options, async (signal) => {
      if (isReady()) return;
      options.onNotice(`Setting up the trainer's Python packages in ${folder}. This happens once.`);
      await install(python, requirements, workFolder(key), folder, { ...options, signal });
    });
  }
  return commandIn(folder);
}

const commandIn = (environment: string): string => join(environment, IS_WINDOWS ? "Scripts/python.exe" : "bin/python");

/** Built aside and renamed, so that the folder is whole if it exists. An environment's interpreter survives the move. */
async function install(python: Python, requirements: string, work: string, folder: string, options: SetUpOptions) {
  const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 });
  for (const abandoned of await readdir(work)) await remove(join(work, abandoned));
  // A name of its own, since a killed run's pip may still be writing to that run's draft.
  const draft = await mkdtemp(join(work, "draft-"));
  try {
    const venvAdvice = "On Debian and Ubuntu, install python3-venv.";
    await runModule(python.command, ["venv", draft], venvAdvice, options);
    const pip = ["pip", "install", "--no-input", "--disable-pip-version-check", "--requirement", requirements];
    await runModule(commandIn(draft), pip, "Check the network and the free disk space.", options);
    await mkdir(dirname(folder), { recursive: true });
    await remove(folder);
    await rename(draft, folder);
  } finally {
    await remove(draft);
  }
}

async function runModule(command: string, args: string[], advice: string, { signal, onNotice }: SetUpOptions) {
  signal?.throwIfAborted();
  const child = spawn(command, ["-I", "-m", ...args], { stdio: ["ignore", "pipe", "pipe"] });
  const stop = () => void child.kill();
  signal?.addEventListener("abort", stop);
  for (const output of [child.stdout, child.stderr]) createInterface(output).on("line", onNotice);
  const [status] = await once(child, "close").finally(() => signal?.removeEventListener("abort", stop));
  signal?.throwIfAborted();
  if (status === 0) return;
  throw new GraphtellError(
    "training_failed",
    `Cannot set up the trainer: ${args[0]} failed, as it says above. ${advice} ` +
      "Then run again, or set GRAPHTELL_PYTHON to a Python that has the packages.",
  );
}
