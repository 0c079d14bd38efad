import { anyPhrase, spaced } from "./roles.js";

const MUTUAL = `sibling, spouse, partner(ship)?, friend(ship)?, colleague, neighbou?r, relative, cousin, twin, ally, enemy
  rival, competitor, peer, (class|team|room|flat)mate, co ?(author|worker|star), collaborator, acquaintance, marriage
  alliance, synonym, antonym, opposite, inverse, paralog, ortholog, homolog, sister city`;
const ALIKE = `married, divorced, twinned, partnered, allied, acquainted, related, associated, correlated, connected, linked
  similar, synonymous, equivalent, equal, identical, (in)?compatible, adjacent, neighbou?ring, near, borders, adjoins
  shares (a )?border, overlaps, intersects, resembles, met, interacts, collaborat(es|ed), cooperat(es|ed)
  co ?(occur|appear|express|cite|locate)\\w*`;
const TOGETHER =
  "(work|play|trade|correspond|correlate|communicate|compete|meet|live|study|studie|appear|perform|merge|conflict)(s|e?d)?";
const oneOf = (phrases: string) => `(?:${anyPhrase(phrases).source.slice(1, -1)})`;

const BOTH_WAYS = anyPhrase(`${oneOf(MUTUAL)}s?( (of|with))?, ${oneOf(ALIKE)}( (to|with|on|from))?, ${TOGETHER} with
  (next|close|parallel|engaged|opposite|peer|friend) to, same (.* )?as, (different|differs|distinct) from`);
/** These may run one way, as in "knows Python", but not on an edge that has no direction. */
const UNDIRECTED = anyPhrase(`knows?, meets, touches, connects( to)?, links?, ppi, pp
  (\\w+ )?(connection|association|correlation|similarity|interaction|collaboration|cooperation)( with)?`);
/** "With" is mutual after most words, but not where it brings a means or a part. */
const ONE_WAY =
  /\b(?:diagnos|treat|mad|ma[kd]e|buil|writ|stuff|fill|top|equip|fit|c[oa]me|ship|charg|infect|present|compl|credit|regist|insur|cover|coat|season|flavo|garnish|serve|start|begin|end|replac|paint|creat|develop|test|measur|pa[iy]|bank|fil|award|tag|label|mark|sign|secur|encrypt|suppl|provid|load|clean|help|assist|deal|list|book)\w* with$/;

/** Whether an undirected edge's label says the same from either end, as "married to" does. */
export function holdsBothWays(label: string): boolean {
  const words = spaced(label).replace(/^(is|are|was|were|has) (an? |the )?/, "");
  return BOTH_WAYS.test(words) || UNDIRECTED.test(words);
}

/** Whether a text may well name a predicate's ends in either order. Only its last words count: "old friend of". */
export function mayHoldBothWays(predicate: string): boolean {
  const words = spaced(predicate).split(" ");
  if (words.at(-1) === "with") return !ONE_WAY.test(words.join(" "));
  return words.some((_, start) => BOTH_WAYS.test(words.slice(start).join(" ")));
}
