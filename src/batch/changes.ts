// Which texts an update added, changed and removed, for whoever keeps a copy of them.
import { existsSync } from "node:fs";
import { rm, stat, writeFile } from "node:fs/promises";
import { type Journal, serialise, writeFailure } from "../system/journal.js";
import { KeyIndex, numberFor } from "../system/key-index.js";
import { writeWhole } from "../system/whole-file.js";
import { notesOf } from "./fingerprint.js";
import { type Head, headsOf } from "./output.js";

/** `metadata` counts the texts that are the same, with other ids, citations or skips. */
export type ChangeCounts = Record<"added" | "changed" | "removed" | "metadata", number>;

type Text = Required<Head>;

export const changesFileOf = (output: string): string => `${output}.changes.jsonl`;

const keyOf = ({ id }: Text) => numberFor(JSON.stringify(id));

/** Compares with the last run that finished, however often the runs since were interrupted. */
export class Changes {
  /** While it exists, the output is that of a first run, of which nobody has been told. */
  private readonly mark: string;

  constructor(
    private readonly name: string,
    private readonly output: Journal,
  ) {
    this.mark = `${output.path}.graphtell-unfinished`;
  }

  async begin(): Promise<void> {
    if (this.output.isEmpty) await writeFile(this.mark, "").catch(this.failure);
  }

  /** Call it before `next` takes the output's place. */
  async list(next: Journal): Promise<ChangeCounts> {
    const counts: ChangeCounts = { added: 0, changed: 0, removed: 0, metadata: 0 };
    const found = changesBetween(existsSync(this.mark) ? undefined : this.output, next);
    async function* lines() {
      for await (const entry of found) {
        counts[entry.change]++;
        yield serialise(entry);
      }
    }
    await writeWhole(changesFileOf(this.name), lines(), (await stat(this.output.path)).mode).catch(this.failure);
    return counts;
  }

  end(): Promise<void> {
    return rm(this.mark, { force: true });
  }

  private readonly failure = (cause: unknown) => Promise.reject(writeFailure(changesFileOf(this.name), cause));
}

async function* changesBetween(
  before: Journal | undefined,
  after: Journal,
): AsyncGenerator<{ id: Text["id"]; change: keyof ChangeCounts }, void> {
  const [ids, texts, notes]: [number[], number[], number[]] = [[], [], []];
  for await (const old of textsIn(before)) {
    ids.push(keyOf(old));
    texts.push(numberFor(old.text));
    notes.push(notesOf(old.fingerprint));
  }
  const [index, stays] = [new KeyIndex(ids), new Uint8Array(ids.length)];
  for await (const line of textsIn(after)) {
    const { id } = line;
    const place = ids.length > 0 ? index.lastPlaceOf(keyOf(line)) : undefined;
    if (place === undefined) yield { id, change: "added" };
    else if (texts[place] !== numberFor(line.text)) yield { id, change: "changed" };
    else if (notes[place] !== notesOf(line.fingerprint)) yield { id, change: "metadata" };
    if (place !== undefined) stays[place] = 1;
  }
  let place = 0;
  for await (const { id } of textsIn(stays.includes(0) ? before : undefined))
    if (!stays[place++]) yield { id, change: "removed" };
}

async function* textsIn(output: Journal | undefined): AsyncGenerator<Text, void> {
  for await (const head of output ? headsOf(output) : []) if (typeof head.text === "string") yield head as Text;
}
