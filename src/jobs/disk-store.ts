import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Engine } from "../core/engine.js";
import { GraphtellError, messageOf } from "../core/errors.js";
import { spelt } from "../core/spelling.js";
import type { JobDatabase } from "./database.js";
import { DiskRunner } from "./disk-runner.js";
import type { JobStore } from "./store.js";

const TICK_MS = 1000;
const FILE = "jobs.sqlite";

export interface DiskOptions {
  folder: string;
  /** A folder whose jobs are to move into this one. */
  formerFolder?: string;
  model: string;
  engine(): Promise<Engine>;
  onFault(error: unknown): void;
}

/** Nothing is written, and libsql is not loaded, until the folder has a job. So a service runs on a read-only disk. */
export function openDiskStore({ folder, formerFolder = folder, model, engine, onFault }: DiskOptions): JobStore {
  const [path, formerPath] = [resolve(folder, FILE), resolve(formerFolder, FILE)];
  let opened: { database: JobDatabase; runner: DiskRunner } | undefined;
  let closed = false;

  async function using<Result>(use: (database: JobDatabase) => Result): Promise<Result> {
    try {
      const { JobDatabase } = await import("./database.js");
      if (closed) throw new Error("the service is stopping");
      if (!opened) {
        const database = new JobDatabase(path, model);
        opened = { database, runner: new DiskRunner(database, engine, onFault) };
        settleIn(database);
      }
      return use(opened.database);
    } catch (cause) {
      const message = `Cannot keep jobs in ${path}: ${messageOf(cause)}. Put that right, or start the service with another ${spelt("jobsFolder")}.`;
      throw new GraphtellError("jobs_unavailable", message, { cause });
    }
  }

  function settleIn(database: JobDatabase): void {
    const tell = (message: string) => onFault(new GraphtellError("jobs_unavailable", message));
    try {
      // Both names may lead to one file.
      if (existsSync(formerPath) && realpathSync(formerPath) !== realpathSync(path)) database.absorb(formerPath);
    } catch (error) {
      tell(`Cannot move the jobs in ${formerPath} to ${folder}: ${messageOf(error)}. Put that right, and restart.`);
    }
    const count = database.jobsOfOtherModels();
    if (count > 0) tell(`${count} job(s) in ${folder} wait for a service with the model flags that they were sent to.`);
  }

  const ifStored = async <Result>(use: (database: JobDatabase) => Result) =>
    opened || existsSync(path) || existsSync(formerPath) ? using(use) : undefined;
  const tick = () => ifStored(() => opened?.runner.tick()).catch((error: unknown) => closed || onFault(error));
  const timer = setInterval(tick, TICK_MS).unref();
  void tick();

  return {
    add: (job) => using((database) => database.add(job)).finally(tick),
    get: (id) => ifStored((database) => database.get(id)),
    cancel: (id) => ifStored((database) => database.cancel(id)).finally(tick),
    lines: (job, positions) => using((database) => database.lines(job, positions)),
    async close() {
      if (closed) return;
      closed = true;
      clearInterval(timer);
      opened?.runner.stop();
      opened?.database.close();
    },
  };
}
