import { counted } from "./dom.js";

/** A board's items. A plain value gets a node of its own each time, or all that weigh 1 kg would be drawn as linked. */
export function factItems(triples, verdict, sentences = []) {
  const subjects = new Set(triples.map(({ subject, subjectId = subject }) => subjectId));
  const checks = new Map(verdict?.triples.map((triple) => [triple.inputIndex, triple]));
  const numbers = new Map(sentences.flatMap(({ items }, at) => items.map((index) => [index, at + 1])));
  return triples.map(({ subject, predicate, object, subjectId = subject, objectId, qualifiers = [] }, index) => {
    const thing = objectId ?? (subjects.has(object) ? object : undefined);
    return {
      index,
      nodes: [
        { id: `thing ${subjectId}`, label: subject },
        { id: thing === undefined ? `value ${index}` : `thing ${thing}`, label: object },
      ],
      relations: [predicate],
      aside: qualifiers.map((qualifier) => ` (${qualifier.predicate}: ${qualifier.object})`).join(""),
      ...(verdict && stateOf(checks.get(index), numbers.get(index))),
    };
  });
}

function stateOf(check, sentence) {
  if (!check) return { tone: "faint", state: "set aside" };
  if (check.stated) return { tone: "good", state: sentence ? `✓ in sentence ${sentence}` : "✓ stated" };
  return { tone: "bad", state: check.found ? `✗ not stated; the text gives “${check.found}”` : "✗ not stated" };
}

export function summaryOf({ verified, triples, unsupported }) {
  if (verified) return "Verified: every fact is stated, and nothing else was found.";
  const unstated = triples.filter(({ stated }) => !stated).length;
  const faults = [
    unstated > 0 && `${counted(unstated, "fact")} not stated`,
    unsupported.length > 0 && counted(unsupported.length, "unsupported phrase"),
  ];
  return `Not verified: ${faults.filter(Boolean).join(", ")}.`;
}

export const notesOf = ({ unsupported = [], warnings = [], skipped }) => [
  ...unsupported.map(({ kind, text }) => `No fact backs the ${kind} “${text}”.`),
  ...warnings.map(({ message }) => message),
  ...skipped.map(({ what, why }) => `Set aside: ${what}. ${why}`),
];

/** A verdict has no sentences, so only those that an edit left as they were keep their facts. */
export function sentencesKept(sentences, text) {
  let at = 0;
  return sentences.flatMap((sentence) => {
    const start = text.indexOf(sentence.text, at);
    if (start < 0) return [];
    at = start + sentence.text.length;
    return [{ ...sentence, start, end: at }];
  });
}
