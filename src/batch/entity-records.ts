import { hash } from "node:crypto";
import { type KgToTextResult, KgToTextRequest, type Skipped, type Triple } from "../core/schemas.js";
import { contentsOf } from "../input/entities/graph.js";
import type { Told } from "../input/entities/told.js";
import { fingerprintOf, withNotes, workOf } from "./fingerprint.js";
import type { BatchRecord, RecordSettings } from "./records.js";

/** How the engine's own entries in `skipped` begin. */
const ENGINE_SKIP = /^triples\[(\d+)\]: /;

/** A request for each. Ids, citations and what was set aside are no part of the work, so new ones cost no new text. */
export async function* entityRecords(
  entities: AsyncIterable<Told>,
  { defaults, digests }: Pick<RecordSettings, "defaults" | "digests">,
): AsyncGenerator<BatchRecord, void> {
  const settings = workOf(fingerprintOf("text", digests.model.digest, defaults));
  let line = 0;
  for await (const told of entities) {
    const entry = { id: told.id, line: ++line, isNumbered: typeof told.id === "number", warnings: [] };
    if ("error" in told) {
      const text = told.error.message;
      const fingerprint = fingerprintOf("text", settings, text);
      yield { ...entry, text, fingerprint, works: [], isUnreadable: entry.isNumbered, request: told.error };
      continue;
    }
    const triples = [...told.triples, ...(told.blanks ?? [])];
    const about = told.about && KgToTextRequest.shape.about.safeParse(told.about).data;
    // The user knows what the user left out.
    const skipped = told.skipped.filter(({ code }) => code !== "excluded");
    const text = `${JSON.stringify(about)}${triples.map(contentsOf).join("")}`;
    const cited = told.triples.map(({ id, citation }) => (citation ? [id, citation] : id));
    const notes = JSON.stringify([cited, skipped]);
    const fingerprint = withNotes(fingerprintOf("text", settings, hash("sha256", text)), notes);
    yield {
      ...entry,
      text,
      fingerprint,
      works: [workOf(fingerprint)],
      request: { ...defaults, triples, about },
      annotate: (result) => annotated(result, told.triples, skipped),
    };
  }
}

/** With today's ids, citations and skips, and with no word of the empty cells. */
function annotated(result: KgToTextResult, triples: Triple[], skipped: Skipped[]): KgToTextResult {
  const engineSkips = result.skipped.flatMap((skip) => {
    const triple = triples[Number(ENGINE_SKIP.exec(skip.what)?.[1])];
    return triple ? { ...skip, id: triple.id } : [];
  });
  return {
    ...result,
    triples: result.triples.map((triple) => {
      const { id, citation } = triples[triple.inputIndex]!;
      return { ...triple, id, citation };
    }),
    skipped: [...skipped, ...engineSkips],
  };
}
