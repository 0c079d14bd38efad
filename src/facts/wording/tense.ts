import { wordSet } from "../../core/language/word-set.js";
import { nounIs, weightAs } from "./dictionary.js";
import { pastOf } from "./inflect.js";
import { headOf, isLink } from "./words.js";

/** Things that are done once: "was founded in". These are past before any preposition, and in a flag. */
const EVENTS = wordSet(`abandon abduct abolish abridge absorb accept acquire acquit adapt add adjudicate admit adopt
  affirm alter ambush amend amputate analyse analyze animate annex announce annul answer appoint approve arrange
  arrest ask assassinate assault assemble assess attack attempt auction author award backcross ban banish bankrupt
  baptise baptize bear beat beatify beget bequeath besiege betray blackmail bomb bore breed bribe bring broker build
  bully burgle burn bury buy calibrate cancel canonise canonize capture carve cast catalogue catch cede censor censure
  charge charter choose choreograph christen chronicle cite climb clone close coin collect commission compile complete
  compose condemn conduct confirm confiscate conjecture conquer consecrate construct contact convene convert convict
  copy correct countersign courier create criticise criticize crowdfund crown curate curse cut damage deaccession
  debate debunk decide decipher declare declassify decline decommission defeat defraud delete delist deliver demolish
  demote deny deorbit deploy deport deposit deprecate descope design destroy detain detect develop devise diagnose
  digitise digitize direct disbar discharge disclose discover disinherit dismantle dismast dismiss disown dispatch
  disprove disqualify disrupt dissolve divert divest donate downgrade draft draw drill dub edit educate eject elect
  eliminate embezzle enact endorse endow engineer engrave eradicate erect escalate establish evacuate evaluate evict
  examine excavate excommunicate execute exhume exile exonerate expel explore expose extract extradite fabricate farm
  file film fine fine-tune fire foal forge fork form found give grant hack halt hand harvest hatch hijack hire
  hospitalise hospitalize identify illustrate image impeach implant implement impose impound imprison improve
  inaugurate indict induct influence initiate injure inoculate inspect inspire install intercept interview introduce
  invade invent invite isolate issue jail kidnap kill knight landscape launch lay lend liberate light liquidate loan
  longlist loot lose martyr master mastermind merge migrate mix modify murder name nationalise nationalize negotiate
  nominate notarise notarize notify novate novelise novelize observe obtain onboard open orchestrate ordain order
  originate orphan oust overhaul overrule overthrow overturn paint pan pardon parody patent penalise penalize perform
  photograph pioneer place plagiarise plagiarize plant poach popularise popularize port post postpone praise precede
  predecease premiere prepare present pretrain preview print privatise privatize proclaim produce promote propose
  prosecute prove publish punish purchase quash raid raise randomise randomize ransom ratify reassign rebrand rebuild
  recall recapture receive reclaim reconnect reconstruct record recruit recuse redesign redevelop rediscover refer
  referee refit refund refurbish refute reincarnate reintroduce reissue reject release relegate relocate remand
  remix remove rename renovate reopen repair repatriate repay repeal replace report repost reprimand reprint request
  requisition reroute reschedule rescue resect resolve restitute restore retire retract return reunite revert review
  revise revive revoke reward rewrite ring rob rout sack salvage sample scam scan score scout scrap sculpt scuttle
  seize select send sentence sequence serialise sever ship shoot shortlist sight sign sink sire sketch slay smuggle
  snub spawn spin spot stab start steal strike strip submit subpoena succeed sue summon supersede supplant suppress
  survey suspend table tag take test torpedo trace train transcribe transfect transfer translate transplant triage
  trick trigger try typeset uncover unearth unveil update upgrade uphold upload vaccinate vandalise vandalize verify
  veto waive warn win withdraw witness wound wreck write`);

/** States, offices and routines, which are a nearly closed class: "is owned by". Deeds are an open one. */
const LASTING = wordSet(`abbreviate access accommodate accompany accredit activate address administer admire
  advertise advise affect affiliate afflict aggravate aid aim align allocate allow amplify anchor apprentice archive
  ascribe assign assist associate attach attend attest attract attribute audit authorise authorize avoid back balance
  base believe berth betroth bill bind block border borrow bother bottle bottleneck bound brew broadcast burden
  calculate call cap captain carry catalyse catalyze categorise categorize cater cause celebrate center centre
  certify chair champion chaperone characterise characterize cherish circle claim class classify coach commemorate
  commit complement concern confine connect consider constrain consult consume contain contest contract control cool
  coordinate counsel count cover credit crew cross cultivate dedicate defend define denote depict derive describe
  designate determine dispense display dispute distribute divide dock document dominate downregulate drain dredge
  drive eat embed emit employ emulate enable enclose encode encumber enforce engage enjoy entitle excrete expect
  export express extend favor favour fear feature feed ferment finance flank follow forage forbid frame fringe front
  fuel fulfil fulfill fund garage generate govern grade graze groom grow guarantee guard guide handle haul haunt head
  headline headquarter heat hold home host house hunt ignore import include indemnify index indicate inform inhabit
  inhibit instantiate insure intend investigate invoke ionise ionize irrigate join keep know label lead lease let
  licence license like limit line link list localise localize locate lock love maintain make manage manufacture map
  mark market marry marshal mature mean measure mediate mention mentor metabolise metabolize mine mirror model
  moderate modulate monitor moor mortgage mount narrate need obscure occupy offer operate oppose orbit outnumber
  outrank overlook oversee overshadow owe own pack package pair parameterise park partition partner patrol pay peg
  permit perturb plague plan play police pollinate pollute position power predispose prefer prescribe preserve
  prevent price prize process program prohibit propel protect provide quantify rank rate reach recharge recognise
  recognize recommend reference regard register regulate reinsure relate render rent replicate represent repute
  require resemble reserve respect restrict retain ride roast route rule run sanction satisfy say schedule seal
  second secrete secure seek sell separate serve service shade shadow shape share shelter shield show site situate
  skipper source speak sponsor stabilise stabilize stable staff station steady steer stick stimulate stock stockpile
  store stream study subscribe subsidise subsidize suit supervise supply support surround sustain symbolise symbolize
  sync target teach tend threaten tie tolerate toll top track trade trademark transmit traverse treat trust tutor
  underpin understand underwrite upregulate use venerate ventilate voice want wear worship`);

/** Before these, any verb may tell what a thing is like: "is glazed with", "is bound in". Others tell of an occasion. */
const DESCRIBING = wordSet(`above against along among around as behind below beneath beside between for from in inside
  near of on outside over through to under via with within without`);

/** What is done again, wrongly or better than another is an occasion: "rezoned", "misrouted", "outbid". */
const isOccasion = (verb: string): boolean => {
  const [, stem = ""] = /^(?:re|mis|out)-?(.{4,})$/.exec(verb) ?? [];
  return weightAs("verb", stem) > 0 && weightAs("verb", verb) < 2;
};

/** These end somewhere: "was towed to". */
const CARRYING = wordSet("airlift drag ferry fly haul move rush tow transport truck");

export const byPreposition = (verbs: Record<string, string>): ((verb: string, preposition: string) => boolean) => {
  const sets = new Map(Object.entries(verbs).map(([preposition, listed]) => [preposition, wordSet(listed)]));
  return (verb, preposition) => sets.get(preposition)?.has(verb) === true;
};

/** With these prepositions, the participle names how the subject stands: "is composed of", "is enrolled in". */
export const lastsBefore = byPreposition({
  as: "implement",
  at: "deploy enrol enroll install",
  by: "charter cite endorse farm present",
  for: "approve design close",
  from: "ban descend divorce separate",
  in: "age apply approve ban chronicle cite enrol enroll implement install mature mutate qualify write",
  of: "build compose construct form",
  on: "build close deploy enrol enroll impose install",
  to: "charter close expose outsource pledge qualify sign",
  under: "file",
  with: "fuse give peer plant prepare share tag",
  within: "deliver dispatch ship",
});

/** With these, a verb that may name a state names a deed: "is sold in", but "was sold to". */
const isDoneBefore = byPreposition({
  at: "find incubate see",
  by: `acknowledge adjust annotate appraise argue authenticate breach break check consign electrify end find fix flag
    hallmark hit inherit log pitch see solve`,
  in: "patch",
  into: "transform",
  to: "circulate offer sell trade",
  with: "see",
});

const PLANS = wordSet(
  "schedule plan expect estimate project forecast anticipate book require need set slate target date",
);

export const isEvent = (verb: string): boolean => EVENTS.has(verb);

export const isLasting = (verb: string): boolean =>
  LASTING.has(verb) || PLANS.has(verb) || LASTING.has(verb.replace(/^(?:co|sub|un|over|under)/, ""));

export const passiveAuxiliary = (verb: string, isDated: boolean): "is" | "was" =>
  EVENTS.has(verb) || (isDated && !PLANS.has(verb)) ? "was" : "is";

/** "is owned by", but "was founded by", "was formerly known as" and "has been listed since". */
export function auxiliaryFor(verb: string, words: readonly string[], isDated: boolean): string {
  if (words.includes("since")) return "has been";
  if (words.some((word) => /^(?:formerly|previously|originally|once|first|last)$/.test(word))) return "was";
  const isHabit = words.some((word) =>
    /^(?:often|always|sometimes|seldom|usually|commonly|frequently|typically|currently|normally|mostly|mainly)$/.test(
      word,
    ),
  );
  const link = (!isDated && words.find(isLink)) || "";
  if (isHabit || lastsBefore(verb, link)) return "is";
  if (isDoneBefore(verb, link) || (link === "to" && CARRYING.has(verb))) return "was";
  const isDeed = link && !isLasting(verb) && (!DESCRIBING.has(link) || isOccasion(verb));
  return isDeed ? "was" : passiveAuxiliary(verb, isDated);
}

/** Before a common noun, these tell how a thing is done as a rule: "is extracted from bark". */
const METHODS = wordSet(`absorb assemble attack confirm deliver deposit detect extract harvest identify perform prepare
  produce remove ship trigger verify`);
/** A work has these done once, but a body or a periodical has them done for as long as it lasts. */
const OFFICES = wordSet("conduct direct edit publish");
const RUNNING = /^(?:cent(?:re|er)|lab|laboratory|journal|magazine|review|quarterly|gazette|bulletin|newsletter)$/;

const isKind = (name: string): boolean => /^(?!the |an? )[\p{Ll} -]+$/u.test(name);

/** A guessed "was" as "is", where the subject or the value shows that the deed goes on. */
export function stillHolding(frame: string, subject: string, value: string): string {
  const [, not, participle = "", link = ""] = /^\{subject\} was (not )?(\S+) (\S+) \{object\}$/.exec(frame) ?? [];
  if (!link) return frame;
  const [verb, head] = [pastOf(participle)?.base ?? "", headOf(subject.toLowerCase().split(" "))];
  const holds =
    // What is not done to a whole kind is a rule: "is not sold to minors".
    (isKind(value) &&
      ((not && /^(?:by|on|to)$/.test(link)) || (METHODS.has(verb) && /^(?:by|from|in|via)$/.test(link)))) ||
    (isKind(value) && isKind(subject) && !isEvent(verb) && !isDoneBefore(verb, link)) ||
    (OFFICES.has(verb) && link === "by" && (RUNNING.test(head) || (/\s/.test(subject) && nounIs(head, "group"))));
  return holds ? frame.replace(" was ", " is ") : frame;
}
