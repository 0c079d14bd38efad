import { anyPhrase, spaced } from "./formats/roles.js";

const BOTH_WAYS = anyPhrase(`married, marriage, spouse, engaged, divorced, siblings?, cousins?, relatives?, twin(ned|s)?
  friends?(hip)?, colleagues?, (class|team|room|flat)mates?, partners?(hip|ed)?, acquainted, acquaintance, knows?, met
  meets, co ?(author|worker|star|occur|appear|express|cite|locate)\\w*, collaborat\\w+, cooperat\\w+, compet(es|itor)
  rivals?, enemy, ally, allied, alliance, neighbou?r(s|ing)?, adjacent, borders?, shares (a )?border, near, next, touches
  overlaps, intersects, connect(ed|s|ion), link(ed)?, related, associat(ed|ion), correlat\\w+, similar(ity)?, same
  equivalent, equals?, identical, different, synonym(ous)?, antonym, opposite, (in)?compatible, sister city, ppi, pp
  (\\w+ )?interact(s|ion)`);
const TOGETHER =
  /^(work|play|trade|correspond|communicate|live|study|studie|appear|perform|merge|conflict)(s|e?d)? with$/;

/** Whether a predicate's words say the same from either end, as "married to" does. */
export function holdsBothWays(predicate: string): boolean {
  const words = spaced(predicate).replace(/^(is|are|was|were|has) (an? |the )?/, "");
  return TOGETHER.test(words) || BOTH_WAYS.test(words.replace(/ (to|with|of|on|as|from)$/, ""));
}
