import { summaryOf } from "./facts.js";

/** A text with a number after each sentence for each fact that it states, then those facts, then the verdict. */
export function withCitations(text, verdict) {
  const numbers = new Map();
  const numberOf = (triple) => numbers.get(triple) ?? numbers.set(triple, numbers.size + 1).get(triple);
  let [cited, at] = ["", 0];
  for (const { end, triples } of verdict.sentences) {
    cited += text.slice(at, end) + (triples.length > 0 ? ` [${triples.map(numberOf).join(", ")}]` : "");
    at = end;
  }
  const facts = [...numbers].map(([triple, number]) => `[${number}] ${referenceTo(verdict.triples[triple])}`);
  const outcome = [summaryOf(verdict), ...verdict.faults.map(({ message }) => message)];
  return `${[cited + text.slice(at), facts.join("\n"), outcome.join("\n")].filter(Boolean).join("\n\n")}\n`;
}

function referenceTo({ reading, id, citation }) {
  const origins = Object.entries({ ...(id !== undefined && { id }), ...citation }).map((entry) => entry.join(": "));
  return origins.length > 0 ? `${reading} (${origins.join("; ")})` : reading;
}
