import PQueue from "p-queue";
import type { Fact } from "../fact.js";
import type { Unsupported } from "../../core/schemas.js";
import type { Checked, Citing, Finding, Findings, Verifier } from "./verifier.js";
import { Passage } from "../text/passage.js";
import { addedClaims, factsNear } from "./claims.js";
import { departsFromHouse } from "./cues.js";
import { isReversed } from "./direction.js";
import { asListed } from "./lists.js";
import {
  addsNoun,
  alteredCodes,
  blursPredicate,
  detachesQualifier,
  ignoresWording,
  lacksAntecedent,
  nonWords,
  repeatsValue,
  splitWords,
  strayBars,
  swallowedEnds,
} from "./own-text.js";
import { Backing, missingValues } from "./plain.js";
import type { Reader } from "./reader.js";
import { changesSense } from "./sense.js";
import { isHouseSentence, withStyle } from "./style.js";

export { Reader } from "./reader.js";

/** In a text that cites nothing, how many sentences are tried for each fact. */
const SENTENCES_TRIED = 3;
/** Enough to fill the model's batches, and few enough that other requests get their turn. */
const QUESTIONS_AT_ONCE = 16;

/** Plain checks first, then the model's reading of whatever passed them. Without a reader, the plain checks alone. */
export class TextVerifier implements Verifier {
  constructor(private readonly reader?: Reader) {}

  screen(facts: readonly Fact[], sentences: readonly Citing[]): Checked {
    const passage = passageOf(this.styled(facts), sentences);
    return withSoundness(passage, sentences, screened(passage, new Backing(passage), sentences));
  }

  async check(facts: readonly Fact[], sentences: readonly Citing[], explain = false): Promise<Checked> {
    const passage = passageOf(this.styled(facts), sentences);
    const backing = new Backing(passage);
    const findings = screened(passage, backing, sentences);
    const plain = withSoundness(passage, sentences, findings);
    const near = factsNear(
      passage,
      sentences.map((sentence) => sentence.facts),
    );
    await Promise.all(
      sentences.map(async ({ facts: cited, exact }, sentence) => {
        // A sentence that has already failed is rewritten whatever the model thinks, unless this is the last word.
        if (exact || !(explain || plain.sound[sentence])) return;
        const read = cited.map(async (index) => {
          if (findings.facts[index]?.stated)
            findings.facts[index] = await this.read(passage, facts[index] as Fact, [sentence], explain);
        });
        const [claims] = await Promise.all([this.claims(passage, backing, sentence, near[sentence] ?? []), ...read]);
        findings.unsupported.push(...claims);
      }),
    );
    return withSoundness(passage, sentences, { ...findings, unsupported: inOrder(findings.unsupported) });
  }

  /** Checks any text. Nothing says which sentence is meant to state what, so the likeliest are tried. */
  async verify(facts: readonly Fact[], text: string): Promise<Findings> {
    const passage = new Passage(text, this.styled(facts));
    const backing = new Backing(passage);
    const queue = new PQueue({ concurrency: QUESTIONS_AT_ONCE });
    const cited = passage.sentences.map((): number[] => []);
    const findings = passage.facts.map((fact, index) => async (): Promise<Finding> => {
      const ranked = passage.rank(fact);
      cited[ranked[0] ?? 0]?.push(index);
      const missing = missingValues(passage, fact);
      const likely = ranked
        .filter(
          (sentence) => missingValues(passage, fact, sentence).length === 0 && keepsSense(passage, fact, sentence),
        )
        .slice(0, SENTENCES_TRIED);
      return likely.length === 0 ? plainly(false, missing) : this.read(passage, fact, likely, true);
    });
    const found = await queue.addAll(findings);
    const claims = await queue.addAll(
      factsNear(passage, cited).map((near, sentence) => () => this.claims(passage, backing, sentence, near)),
    );
    return { facts: found, unsupported: inOrder([...backing.unsupported(), ...claims.flat()]) };
  }

  private styled(facts: readonly Fact[]): readonly Fact[] {
    return withStyle(facts, this.reader?.style);
  }

  private async read(passage: Passage, fact: Fact, sentences: readonly number[], explain: boolean): Promise<Finding> {
    if (!this.reader) return plainly(true);
    const premises = sentences.map((sentence) => passage.premise(fact, sentence));
    let confidence = 0;
    for (const [index, premise] of premises.entries()) {
      const asked = asListed(passage, fact, sentences[index] ?? 0);
      confidence = Math.max(confidence, await this.reader.states(premise, asked));
      if (confidence >= this.reader.thresholds.stated) return { stated: true, confidence, missing: [] };
    }
    const found = explain ? await this.reader.relation(premises[0] ?? "", fact) : undefined;
    return { stated: false, confidence, missing: [], ...(found && { found }) };
  }

  private async claims(
    passage: Passage,
    backing: Backing,
    sentence: number,
    facts: readonly Fact[],
  ): Promise<Unsupported[]> {
    return this.reader ? addedClaims(passage, backing, this.reader, sentence, facts) : [];
  }
}

const passageOf = (facts: readonly Fact[], sentences: readonly Citing[]): Passage =>
  new Passage(
    sentences.map(({ text }) => text),
    facts,
  );

function keepsSense(passage: Passage, fact: Fact, sentence: number): boolean {
  const text = passage.sentence(sentence);
  const hasPredicate = (predicate: string): boolean => passage.alike({ ...fact, predicate }).length > 0;
  return !(
    changesSense(fact, text) ||
    isReversed(fact, text, hasPredicate) ||
    departsFromHouse(passage, fact, sentence)
  );
}

const plainly = (stated: boolean, missing: string[] = []): Finding => ({ stated, confidence: Number(stated), missing });

function screened(passage: Passage, backing: Backing, sentences: readonly Citing[]): Findings {
  const facts = passage.facts.map((fact, index) => {
    const sentence = sentences.findIndex((cited) => cited.facts.includes(index));
    const { text = "", exact = false } = sentences[sentence] ?? {};
    if (exact) return plainly(true);
    const missing = [
      ...missingValues(passage, fact, sentence),
      ...alteredCodes(fact, passage.text),
      ...swallowedEnds(passage, fact),
      ...splitWords(passage, fact),
    ];
    const isFaulty = sentence < 0 || missing.length > 0 || ignoresWording(fact, text) || detachesQualifier(fact, text);
    return plainly(!isFaulty && keepsSense(passage, fact, sentence), missing);
  });
  return {
    facts,
    unsupported: inOrder([...backing.unsupported(), ...nonWords(passage, backing), ...strayBars(passage)]).filter(
      ({ start }) => !sentences[passage.sentenceAt(start)]?.exact,
    ),
  };
}

function withSoundness(passage: Passage, sentences: readonly Citing[], findings: Findings): Checked {
  const adding = new Set(findings.unsupported.map(({ start }) => passage.sentenceAt(start)));
  // A repaired sentence may bring the house's sign-off a second time.
  const isSaidOnce = (text: string): boolean => sentences.filter((other) => other.text === text).length === 1;
  const sound = sentences.map(
    ({ text, facts, exact }, sentence) =>
      exact ||
      ((facts.length > 0 || (isHouseSentence(passage, sentence) && isSaidOnce(text))) &&
        !adding.has(sentence) &&
        facts.every((fact) => findings.facts[fact]?.stated) &&
        !repeatsValue(passage, sentence, facts) &&
        !lacksAntecedent(passage, sentence, sentences)),
  );
  const blurred = passage.facts.map((fact, index) => {
    const text = sentences.find((cited) => cited.facts.includes(index))?.text ?? "";
    return blursPredicate(fact, text) || addsNoun(passage, fact, text);
  });
  return { ...findings, sound, blurred };
}

/** In the text's order. Where a claim overlaps a name or number, the earlier span stands for both. */
function inOrder(spans: readonly Unsupported[]): Unsupported[] {
  let reached = 0;
  return spans
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .filter(({ start, end }) => start >= reached && (reached = end) > 0);
}
