import { wordSet } from "../../core/language/word-set.js";
import { isCountable, withArticle } from "./articles.js";
import { isCloth, nounCanBe, nounIs, weightAs } from "./dictionary.js";
import { isPlural, pastOf, withS } from "./inflect.js";
import { sure, unsure, type Guess } from "./nouns.js";
import { passiveAuxiliary } from "./tense.js";
import { agreeing, isDoneBySubject } from "./verbs.js";
import { headOf, join } from "./words.js";

/** The subject does these to the noun before them: "pets allowed". */
export const SUBJECT_DOES =
  /^(?:require|need|include|allow|permit|provide|support|accept|offer|use|cover|prohibit|ban|exclude)$/;
/** The subject has the noun before them in that state: "backup enabled". */
const HAS_IT_SO =
  /^(?:available|enabled|disabled|supplied|installed|fitted|attached|present|applied|configured|pending|outstanding|nearby|on file|in place|in stock)$/;
/** Said of a noun that is no part of the subject: "pilotage compulsory". */
const HOLDS_FOR = wordSet(`compulsory mandatory optional necessary possible OK recommended advised expected suspected`);
/** Done to such a noun, and by no one in particular: "refund requested". */
const HAPPENED_FOR = wordSet(`requested reported recorded detected found observed seen issued given obtained granted
  filed sent lost performed done taken added removed ordered received served raised called declared imposed attempted`);
/** The noun before them says where, how or in what respect: "wall mounted", "age restricted". */
const OF_THE_SUBJECT = wordSet(`related mounted bound affected baked thrown hardened equipped indexed coordinated
  protected limited registered hedged assured tagged scarred capable suitable exempt prone aware intensive`);
/** A person or a body before them is their doer: "owner occupied". */
const OVERSEEN = wordSet("attended verified confirmed audited witnessed supervised managed led run occupied handled");
/** The noun before them is a term that the subject is held to: "SLA breached". */
const BROKEN = wordSet("breached violated exceeded missed expired");

export const said = (...parts: (string | readonly string[])[]): Guess => sure(join("{subject}", ...parts));

/** The two words are one adjective, as `storm damaged` and `CE marked` are. `disk encrypted` is not. */
function isOfTheSubject(noun: readonly string[], state: string): boolean {
  const [head, base] = [headOf(noun), pastOf(state)?.base];
  if (isPlural(head) || HOLDS_FOR.has(state) || HAPPENED_FOR.has(state) || BROKEN.has(state)) return false;
  if (OF_THE_SUBJECT.has(state)) return true;
  if (OVERSEEN.has(state) && (nounCanBe(head, "person", "group") || /-|^(?:lab|bot)$/.test(head))) return true;
  const isForce = base !== undefined && /^(?:fire|flood|frost|hail|heat|rain|smoke|storm|sun|weather|wind)$/.test(head);
  const isMeans = isForce || nounIs(head, "substance") || isCloth(head) || /^\p{Lu}+$/u.test(head);
  return noun.length === 1 && isMeans && !(base && isDoneBySubject(base));
}

/** A flag that is a noun and its state: `disk encrypted`, `pets allowed`, `cover washable`. */
export function nounInState(noun: readonly string[], state: string): Guess {
  const [head, base] = [headOf(noun), pastOf(state)?.base];
  if (base && SUBJECT_DOES.test(base)) {
    const isBare =
      /^(?:allow|permit|use|prohibit|ban|exclude|cover)$/.test(base) && !nounIs(head, "artifact", "animal");
    return said(withS(base), isBare ? noun : withArticle(noun));
  }
  if (state === "welcome") return said("welcomes", noun);
  if (base && /^(?:serve|sell)$/.test(base) && nounIs(head, "food")) return said(withS(base), noun);
  if (HAS_IT_SO.test(state))
    return said("has", /abled$/.test(state) && noun.length === 1 ? noun : withArticle(noun), state);
  if (/^(?:attend|witness)$/.test(base ?? "") && nounIs(head, "group", "person"))
    return said("was", state, "by", nounIs(head, "person") ? withArticle(noun) : noun);
  if (isOfTheSubject(noun, state)) return unsure(join("{subject} is", noun, state));
  // A treatment is received by the subject, but goods or a form are received for it.
  const isUndergone = state === "received" && nounIs(head, "act");
  if (HOLDS_FOR.has(state) || (HAPPENED_FOR.has(state) && !isUndergone)) {
    const isTrace = state === "detected" && nounCanBe(head, "substance", "animal");
    const told = (isTrace ? join(noun) : withArticle(noun)).replace(/^./, (letter) => letter.toUpperCase());
    return sure(join(told, agreeing(HOLDS_FOR.has(state) ? "is" : "was", head), state, "for {subject}"));
  }
  const isSaidOfIt =
    base !== undefined ||
    /[ai]ble$|^(?:complete|valid|current|active|open|overdue|intact|known|up to date)$/.test(state);
  if (!isSaidOfIt && weightAs("noun", state) > 0) return unsure(`{subject} has ${withArticle([...noun, state])}`);
  if (!isSaidOfIt && !isPlural(head)) return unsure(join("{subject} is", noun, state));
  if (base && isDoneBySubject(base) && base !== "close")
    return said(state, isCountable(head) ? ["the", ...noun] : noun);
  const be = base && !weightAs("adj", state) ? passiveAuxiliary(base, false) : "is";
  return unsure(join("The", noun, "of {subject}", agreeing(be, head), state));
}
