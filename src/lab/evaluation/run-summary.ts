import type { KgToTextResult, Sentence } from "../../core/schemas.js";
import type { Entry } from "../corpora/webnlg.js";
import { loses } from "./omissions.js";
import type { Run } from "./run.js";

/** `none` counts the triples that back no sentence, such as a failed entry's. */
export type Writer = Sentence["writer"] | "none";

export interface RunSummary extends Omit<Run, "outputs" | "journalPath"> {
  /** How many texts the engine verified. Null if it checked none. */
  verified: number | null;
  triplesByWriter: Record<Writer, { triples: number; percent: number }>;
  /** The triples whose object is in a sentence that cites them. */
  citedWithObject: { triples: number; percent: number };
  /** Of generating alone, over all the attempts that the run took. Null if every entry failed. */
  speed: { seconds: number; entriesPerSecond: number; generatedTokensPerSecond: number } | null;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const sentencesCiting = (inputIndex: number, result?: KgToTextResult): Sentence[] =>
  result?.sentences.filter(({ triples }) => triples.some((at) => result.triples[at]?.inputIndex === inputIndex)) ?? [];

/** A triple that backs several sentences counts for the last resort among their writers. */
const writerOf = (citing: readonly Sentence[]): Writer =>
  (["template", "repair", "model"] as const).find((last) => citing.some(({ writer }) => writer === last)) ?? "none";

export function summariseRun(run: Run, entries: readonly Entry[]): RunSummary {
  const { version, model, mode, settings, overlap, failures } = run;
  const outputs = run.outputs.filter((output) => output !== undefined);
  const verdicts = outputs.map(({ result }) => result.verified).filter((verified) => verified !== null);
  const seconds = sum(outputs.map(({ milliseconds }) => milliseconds)) / 1000;
  const tokens = sum(outputs.map(({ result }) => result.usage.generatedTokens));

  const all = entries.flatMap(({ triples }, index) =>
    triples.map(([, , object], i) => ({ object, citing: sentencesCiting(i, run.outputs[index]?.result) })),
  );
  const shareOf = (some: typeof all) => ({ triples: some.length, percent: (100 * some.length) / all.length });
  const share = (writer: Writer) => shareOf(all.filter(({ citing }) => writerOf(citing) === writer));

  return {
    version,
    model,
    mode,
    settings,
    overlap,
    failures,
    verified: verdicts.length > 0 ? verdicts.filter(Boolean).length : null,
    triplesByWriter: {
      model: share("model"),
      repair: share("repair"),
      template: share("template"),
      none: share("none"),
    },
    citedWithObject: shareOf(all.filter(({ object, citing }) => citing.some(({ text }) => !loses(text, object)))),
    speed:
      seconds > 0
        ? { seconds, entriesPerSecond: outputs.length / seconds, generatedTokensPerSecond: tokens / seconds }
        : null,
  };
}
