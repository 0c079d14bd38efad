import { counted } from "./dom.js";

/** A board's items. A plain value gets a node of its own each time, or all that weigh 1 kg would be drawn as linked. */
export function factItems(triples, verdict) {
  const subjects = new Set(triples.map(({ subject, subjectId = subject }) => subjectId));
  const states = verdict && statesOf(verdict);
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
      ...(states && (states.get(index) ?? { tone: "faint", state: "set aside" })),
    };
  });
}

const FAULT_NAMES = {
  omitted: "not stated",
  reversed: "the wrong way round",
  contradicted: "contradicted",
  changed_value: "value changed",
  unsupported: "unsupported",
};

/** What a verdict says of each triple that it has, by the triple's place in the request. */
function statesOf({ triples, sentences, faults }) {
  const numbers = new Map(sentences.flatMap((sentence, at) => sentence.triples.map((triple) => [triple, at + 1])));
  const kinds = new Map(faults.map(({ triple, kind }) => [triple, kind]));
  const stateOf = (stated, at) => {
    const place = numbers.has(at) ? `in sentence ${numbers.get(at)}` : "stated";
    if (kinds.has(at)) return { tone: "bad", state: `✗ ${FAULT_NAMES[kinds.get(at)]}` };
    if (stated === null) return { state: numbers.has(at) ? place : "" };
    return stated ? { tone: "good", state: `✓ ${place}` } : { tone: "faint", state: "not used" };
  };
  return new Map(
    triples.map(({ inputIndex, reading, stated }, at) => [inputIndex, { reading, ...stateOf(stated, at) }]),
  );
}

export function summaryOf({ verified, triples, faults }) {
  if (verified === null) return "Unchecked: the text was not checked against the facts.";
  if (!verified) return `Not verified: ${counted(faults.length, "fault")}.`;
  const stated = triples.filter((triple) => triple.stated).length;
  if (stated === triples.length) return "Verified: every fact is stated, and nothing else was found.";
  return `Verified: all that it says is supported. It states ${stated} of ${counted(triples.length, "fact")}.`;
}

export function notesOf({ sentences = [], warnings = [], skipped }) {
  const plain = sentences.filter(({ writer }) => writer === "template").length;
  return [
    plain > 0 &&
      `In ${counted(plain, "sentence")}, underlined with dots, the model failed, and a fact’s plain reading stands in.`,
    ...warnings.map(({ message }) => message),
    ...skipped.map(({ what, why }) => `Set aside: ${what}. ${why}`),
  ].filter(Boolean);
}
