import { rm } from "node:fs/promises";
import type { Journal } from "../system/journal.js";
import { earlierLines } from "./output.js";
import { OldResults } from "./reuse.js";

/** The results of unfinished updates whose input then changed. They can still be reused, until an update finishes. */
export class Spare {
  private offered: OldResults | undefined;

  private constructor(
    private readonly journal: Journal,
    private readonly olds: OldResults[],
  ) {}

  /** Adds what it holds to `olds`, now and when it takes more. */
  static async open(output: Journal, olds: OldResults[]): Promise<Spare> {
    const spare = new Spare(await output.openBeside("spare"), olds);
    await spare.offer();
    return spare;
  }

  async take(update: Journal): Promise<void> {
    const sources = [this.journal, update];
    async function* lines() {
      for (const source of sources) for await (const { text } of earlierLines(source)) yield text;
    }
    await this.withdraw();
    await this.journal.rewrite(lines());
    await this.offer();
  }

  async remove(): Promise<void> {
    await this.withdraw();
    await rm(this.journal.path, { force: true });
  }

  async close(): Promise<void> {
    await this.withdraw();
    await this.journal.close();
  }

  private async offer(): Promise<void> {
    if (this.journal.isEmpty) return;
    this.offered = await OldResults.open(this.journal.path);
    this.olds.push(this.offered);
  }

  /** Windows can neither replace nor delete a file that is open. */
  private async withdraw(): Promise<void> {
    if (!this.offered) return;
    this.olds.splice(this.olds.indexOf(this.offered), 1);
    await this.offered.close();
    this.offered = undefined;
  }
}
