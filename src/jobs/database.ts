import { closeSync, mkdirSync, openSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import Database from "libsql";
import type { Work } from "../batch/answer.js";
import { remember } from "../core/remember.js";
import { BACKLOG, type NewJob, type StoredJob } from "./store.js";

/** A record is its owner's for this long after each renewal, so a killed service's records come free. */
const LEASE_MS = 20_000;
const BUSY_MS = 5000;

/** A record is in `waiting` or in `lines`, and moves in one transaction. */
const FORMAT_1 = `
  CREATE TABLE jobs (
    id TEXT PRIMARY KEY, key TEXT UNIQUE, hash TEXT NOT NULL, task TEXT NOT NULL, state TEXT NOT NULL,
    total INTEGER NOT NULL, done INTEGER NOT NULL DEFAULT 0, failed INTEGER NOT NULL DEFAULT 0, bytes INTEGER NOT NULL,
    keepMs INTEGER NOT NULL, createdAt INTEGER NOT NULL, finishedAt INTEGER
  );
  CREATE INDEX jobs_by_expiry ON jobs (finishedAt + keepMs);
  CREATE TABLE waiting (
    job TEXT NOT NULL, position INTEGER NOT NULL, turn INTEGER NOT NULL, starts INTEGER NOT NULL DEFAULT 0,
    owner TEXT, leasedUntil INTEGER NOT NULL DEFAULT 0, entry TEXT NOT NULL, PRIMARY KEY (job, position)
  );
  CREATE INDEX waiting_by_turn ON waiting (turn);
  CREATE INDEX waiting_by_owner ON waiting (owner) WHERE owner IS NOT NULL;
  CREATE TABLE lines (
    job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE, position INTEGER NOT NULL, line TEXT NOT NULL,
    PRIMARY KEY (job, position)
  );`;
/** A record waits for the model of the service that took its job. */
const FORMAT_2 = `
  ALTER TABLE waiting ADD COLUMN model TEXT;
  DROP INDEX waiting_by_turn;
  CREATE INDEX waiting_by_turn ON waiting (model, turn);`;
const FORMATS = [FORMAT_1, FORMAT_2];

export interface Place {
  job: string;
  position: number;
}

/** The jobs' SQLite file, which several processes may share. Each works on the records for its own `model`. */
export class JobDatabase {
  private readonly db: Database.Database;
  private readonly statements = new Map<string, Database.Statement>();

  constructor(
    path: string,
    private readonly model: string,
  ) {
    // SQLite gives its other files the mode of this one.
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    closeSync(openSync(path, "a", 0o600));
    this.db = new Database(path);
    try {
      this.db.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;`);
      this.transaction(() => {
        const { user_version: version } = this.query<{ user_version: number }>("PRAGMA user_version")[0]!;
        if (version === FORMATS.length) return;
        if (version > FORMATS.length)
          throw new Error(`it has format ${version}, and this graphtell reads ${FORMATS.length}`);
        this.db.exec(`${FORMATS.slice(version).join("")} PRAGMA user_version = ${FORMATS.length};`);
        this.query("UPDATE waiting SET model = ?", model);
      });
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  add({ id, key, hash, task, entries, bytes, keepMs }: NewJob): StoredJob | undefined {
    this.expire();
    return this.durably(() => {
      const [earlier] = this.query<StoredJob>("SELECT * FROM jobs WHERE key = ?", key);
      if (earlier) return earlier;
      const backlog = this.query<typeof BACKLOG>(
        "SELECT total(total - done) AS records, total(bytes) AS bytes FROM jobs WHERE finishedAt + keepMs IS NULL",
      )[0]!;
      if (backlog.records + entries.length > BACKLOG.records || backlog.bytes + bytes > BACKLOG.bytes) return;
      this.query(
        "INSERT INTO jobs (id, key, hash, task, state, total, bytes, keepMs, createdAt) VALUES (?, ?, ?, ?, 'queued', ?, ?, ?, ?)",
        ...[id, key, hash, task, entries.length, bytes, keepMs, Date.now()],
      );
      // Its turns start from the next one due, so it alternates with the jobs under way.
      const [next] = this.query<{ turn: number }>(
        "SELECT turn FROM waiting WHERE model = ? AND starts = 0 ORDER BY turn LIMIT 1",
        this.model,
      );
      this.query(
        "INSERT INTO waiting (model, job, position, turn, entry) SELECT ?, ?, key, ? + key, value FROM json_each(?)",
        ...[this.model, id, next?.turn ?? 0, JSON.stringify(entries)],
      );
      return this.get(id);
    });
  }

  get(id: string): StoredJob | undefined {
    const sql = "SELECT * FROM jobs WHERE id = ? AND (finishedAt IS NULL OR finishedAt + keepMs > ?)";
    return this.query<StoredJob>(sql, id, Date.now())[0];
  }

  cancel(id: string): void {
    this.transaction(() => {
      this.query(
        "UPDATE jobs SET state = 'cancelled', finishedAt = ? WHERE id = ? AND finishedAt IS NULL",
        Date.now(),
        id,
      );
      this.query("DELETE FROM waiting WHERE job = ?", id);
    });
  }

  lines(job: string, positions: number[]): (string | null)[] {
    const sql = "SELECT line FROM json_each(?) LEFT JOIN lines ON job = ? AND position = value ORDER BY key";
    return this.query<{ line: string | null }>(sql, JSON.stringify(positions), job).map(({ line }) => line);
  }

  hasWork(): boolean {
    const sql = "SELECT 1 FROM waiting WHERE model = ? AND leasedUntil < ? LIMIT 1";
    return this.query(sql, this.model, Date.now()).length > 0;
  }

  jobsOfOtherModels(): number {
    return this.query("SELECT DISTINCT job FROM waiting WHERE model != ?", this.model).length;
  }

  /** Moves another file's jobs into this one, and deletes it. After a kill, it can be done again. */
  absorb(path: string): void {
    new JobDatabase(path, this.model).close();
    this.db.prepare("ATTACH ? AS other").run([path]);
    try {
      this.durably(() =>
        this.db.exec(`
          DELETE FROM other.waiting WHERE job IN (SELECT id FROM main.jobs);
          DELETE FROM other.jobs WHERE id IN (SELECT id FROM main.jobs);
          UPDATE other.jobs SET key = NULL WHERE key IN (SELECT key FROM main.jobs);
          INSERT INTO main.jobs SELECT * FROM other.jobs;
          INSERT INTO main.waiting SELECT * FROM other.waiting;
          INSERT INTO main.lines SELECT * FROM other.lines;`),
      );
    } finally {
      this.db.exec("DETACH other");
    }
    for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
  }

  /** Leases the record whose turn it is. */
  claim(owner: string): (Place & Work) | undefined {
    return this.transaction(() => {
      const [row] = this.query<Place & { entry: string; starts: number }>(
        `UPDATE waiting SET owner = ?1, leasedUntil = ?2 + ${LEASE_MS}, starts = starts + 1
         WHERE rowid = (SELECT rowid FROM waiting WHERE model = ?3 AND leasedUntil < ?2 ORDER BY turn LIMIT 1)
         RETURNING job, position, entry, starts`,
        ...[owner, Date.now(), this.model],
      );
      if (!row) return undefined;
      const [job] = this.query<StoredJob>("UPDATE jobs SET state = 'running' WHERE id = ? RETURNING task", row.job);
      return { ...row, task: job!.task, defaults: {}, entry: JSON.parse(row.entry) };
    });
  }

  /** Gives false if the record was cancelled or has gone to another owner. */
  renew({ job, position }: Place, owner: string): boolean {
    const sql = "UPDATE waiting SET leasedUntil = ? WHERE job = ? AND position = ? AND owner = ? RETURNING 1";
    return this.query(sql, Date.now() + LEASE_MS, job, position, owner).length > 0;
  }

  release(owner: string): void {
    this.query("UPDATE waiting SET owner = NULL, leasedUntil = 0, starts = starts - 1 WHERE owner = ?", owner);
  }

  /** Only a record's first line counts. */
  finish({ job, position }: Place, line: string, failed: boolean): void {
    this.transaction(() => {
      const moved = this.query("DELETE FROM waiting WHERE job = ? AND position = ? RETURNING 1", job, position);
      if (moved.length === 0) return;
      this.query("INSERT INTO lines VALUES (?, ?, ?)", job, position, line);
      this.query("UPDATE jobs SET done = done + 1, failed = failed + ? WHERE id = ?", Number(failed), job);
      this.query("UPDATE jobs SET state = 'done', finishedAt = ? WHERE id = ? AND done = total", Date.now(), job);
    });
  }

  expire(): void {
    const expired = "FROM jobs WHERE finishedAt + keepMs <= ?";
    if (this.query(`SELECT 1 ${expired} LIMIT 1`, Date.now()).length === 0) return;
    this.query(`DELETE ${expired}`, Date.now());
    // The log would otherwise keep copies of what was deleted.
    this.db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  close(): void {
    this.db.close();
  }

  private query<Row>(sql: string, ...values: (string | number | null)[]): Row[] {
    return remember(this.statements, sql, () => this.db.prepare(sql)).all(values) as Row[];
  }

  /** An accepted job must outlast a power cut. A lost line is only written again. */
  private durably<Result>(work: () => Result): Result {
    this.db.exec("PRAGMA synchronous = FULL");
    try {
      return this.transaction(work);
    } finally {
      this.db.exec("PRAGMA synchronous = NORMAL");
    }
  }

  /** The library's own hides a full disk's error behind that of its rollback. */
  private transaction<Result>(work: () => Result): Result {
    this.db.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.db.exec("COMMIT");
      return result;
    } finally {
      if (this.db.inTransaction) this.db.exec("ROLLBACK");
    }
  }
}
