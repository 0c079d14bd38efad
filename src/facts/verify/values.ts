import { objectsOf, type Fact } from "../fact.js";
import type { Mentions, Range } from "../text/mentions.js";
import type { Passage } from "../text/passage.js";
import { isFigure } from "../text/tokens.js";
import { isAddress } from "../../core/language/labels.js";

/** What would make an address part of a longer one. */
const ADDRESS_GOES_ON = /^(?:[\w/-]|[.?#&=]\w)/;
const ADDRESS_BEGAN = /\w[.+-]?$/;

/** "XK-12-A" and "XK-12.1" are other codes than XK-12, but "5G-capable" tells 5G. */
const CODE_GOES_ON = /^(?:-[\p{Lu}\d]|\.\d)/u;
const CODE_BEGAN = /[\p{Lu}\d]-$/u;

const isLetteredCode = (value: string): boolean => /^(?=.*\d)(?=.*\p{Lu})[^\s,]+$/u.test(value);

/** Whether the text has an address or a code only in another form, which `Mentions` takes for the same words. */
function isAltered(mentions: Mentions, value: string): boolean {
  const { text } = mentions;
  const isWhole = ({ start, end }: Range, began: RegExp, goesOn: RegExp): boolean =>
    !began.test(text.slice(Math.max(0, start - 2), start)) && !goesOn.test(text.slice(end, end + 2));
  const lacksAny = (isIntact: (place: Range) => boolean): boolean => {
    const [places = []] = mentions.find(value);
    return places.length > 0 && !places.some(isIntact);
  };
  const isExactAt = ({ start }: Range): boolean =>
    text.startsWith(value, start) && isWhole({ start, end: start + value.length }, ADDRESS_BEGAN, ADDRESS_GOES_ON);
  if (isAddress(value)) return lacksAny(isExactAt);
  return isLetteredCode(value) && lacksAny((place) => isWhole(place, CODE_BEGAN, CODE_GOES_ON));
}

/**
 * The fact's values that the text lacks. With `core`, a value's plain words are left for the entailment model to find.
 * Given a sentence, a value that is no name must stand in that one, since no pronoun can stand for it.
 */
export function missingValues(passage: Passage, fact: Fact, core: boolean, sentence?: number): string[] {
  const { mentions } = passage;
  const isHeld = (value: string): boolean =>
    (core ? mentions.hasCore(value) : mentions.has(value)) && !isAltered(mentions, value);
  const isHere = (value: string): boolean =>
    sentence === undefined || passage.naming(value).has(sentence) || (core && !isFigure(value));
  return [
    ...[fact.subject].filter((value) => !isHeld(value)),
    ...objectsOf(fact).filter((value) => !isHeld(value) || !isHere(value)),
  ];
}
