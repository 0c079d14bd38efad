import { quote } from "../../core/parse.js";
import { remember } from "../../core/remember.js";
import type { Fault, Unsupported, VerifyRequest } from "../../core/schemas.js";
import { objectsOf, readingOf, relationWords, type Fact } from "../fact.js";
import type { Range } from "../text/mentions.js";
import type { Answer, Examination } from "./examination.js";

interface Found {
  /** By fact. */
  findings: readonly (Answer & { sentences: number[]; missing: string[] })[];
  /** Names and numbers that no fact holds. */
  strays: readonly Unsupported[];
  /** By sentence. None for one that has a stray. */
  claims: readonly (Answer | undefined)[];
}

const SURE = 0.9;

const says = (fact: Fact): string => {
  const reading = readingOf(fact);
  return reading.length > 200 ? `${reading.slice(0, 200)}…` : reading;
};

/** Names each fault once: a changed value is not also an omission and an addition. In the text's order, omissions last. */
export function faultsOf(examination: Examination, found: Found, coverage: VerifyRequest["coverage"]): Fault[] {
  const { passage } = examination;
  const { findings, strays, claims } = found;
  const indexOf = new Map(passage.facts.map((fact, index) => [fact, index]));
  const placeOf = (sentence: number): Range => {
    const { start = 0, end = 0 } = passage.sentences[sentence] ?? {};
    return { start, end };
  };
  const faults: Fault[] = [];
  const [explained, blamed] = [new Set<number>(), new Set<number>()];
  const add = (fault: Fault): void => {
    faults.push(fault);
    if (fault.triple !== undefined) explained.add(fault.triple);
    if (fault.start !== undefined) blamed.add(passage.sentenceAt(fault.start));
  };
  const unstatedNear = new Map<number, number[]>();
  /** The facts that bear on a sentence which does not state them, best first. */
  const unstatedIn = (sentence: number): number[] => {
    const unstated = remember(unstatedNear, sentence, () => {
      const near = examination.questions.isTooLong(sentence) ? [] : examination.near(sentence, []);
      return near.map((fact) => indexOf.get(fact) as number).filter((index) => !findings[index]?.holds);
    });
    return unstated.filter((index) => !explained.has(index));
  };

  for (const { kind, text, start, end } of strays) {
    const sentence = passage.sentenceAt(start);
    const lostBy = (index: number): string | undefined => {
      const fact = passage.facts[index] as Fact;
      const isMeant = coverage === "all" || passage.touches(relationWords(fact), sentence);
      const lost = findings[index]?.missing.filter((value) => objectsOf(fact).includes(value)) ?? [];
      return isMeant ? lost.find((value) => /\d/.test(value) === (kind === "number")) : undefined;
    };
    const triple = unstatedIn(sentence).find((index) => lostBy(index) !== undefined);
    if (triple === undefined)
      add({ kind: "unsupported", message: `No fact has the ${kind} ${quote(text)}.`, start, end });
    else {
      const message = `The text has ${quote(text)} in place of ${quote(lostBy(triple) ?? "")}. The fact is: ${says(passage.facts[triple] as Fact)}`;
      add({ kind: "changed_value", message, triple, start, end });
    }
  }

  findings.forEach(({ holds, instead, sentences: [sentence] }, triple) => {
    if (holds || sentence === undefined || explained.has(triple)) return;
    if (instead !== "reversed" && instead !== "contradicted") return;
    // A sentence that the facts surely support is about something else, whatever it seems to do to this one.
    const claim = claims[sentence];
    if (!claim || (claim.holds && (instead === "contradicted" || claim.confidence >= SURE))) return;
    if (coverage === "any" && !unstatedIn(sentence).slice(0, 2).includes(triple)) return;
    const how = instead === "reversed" ? "has this the wrong way round" : "contradicts this";
    add({
      kind: instead,
      message: `The text ${how}: ${says(passage.facts[triple] as Fact)}`,
      triple,
      ...placeOf(sentence),
    });
  });

  claims.forEach((claim, sentence) => {
    if (claim?.holds !== false || blamed.has(sentence)) return;
    const [triple] = claim.instead === "contradicted" ? unstatedIn(sentence) : [];
    if (triple !== undefined) {
      const message = `The text contradicts this: ${says(passage.facts[triple] as Fact)}`;
      return add({ kind: "contradicted", message, triple, ...placeOf(sentence) });
    }
    const why = claim.instead === "too long" ? "is too long to check. Split it" : "says more than the facts do";
    add({
      kind: "unsupported",
      message: `The sentence ${quote(passage.sentence(sentence))} ${why}.`,
      ...placeOf(sentence),
    });
  });
  faults.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));

  findings.forEach(({ holds, instead, missing, sentences: [sentence = 0] }, triple) => {
    if (holds || coverage === "any" || explained.has(triple)) return;
    const fact = says(passage.facts[triple] as Fact);
    if (instead === "reversed")
      return add({
        kind: instead,
        message: `The text has this the wrong way round: ${fact}`,
        triple,
        ...placeOf(sentence),
      });
    const lacks = missing.length > 0 ? ` lacks ${missing.map(quote).join(" and ")}, so it` : "";
    add({ kind: "omitted", message: `The text${lacks} does not say this: ${fact}`, triple });
  });
  return faults;
}
