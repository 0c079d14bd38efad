// One attribute has many names: "origin country" and "country of origin", "donor name" and "donor", "filing date" and "filed on".
import { groupBy } from "../../core/group-by.js";
import { lazily, memoised } from "../../core/remember.js";
import { wordSet } from "../../core/language/word-set.js";
import { stem } from "../text/tokens.js";
import { allExamples, type Example } from "./book.js";

/** An attribute means the same without them. */
const LIGHT = wordSet("name type value level main current of the");
const TIMES = wordSet("date year day month time");

const ATTRIBUTE =
  /^The ([^{]+) (?:of|for) \{subject\} (?:is|are|include) \{object\}$|^\{subject\} has (?:the ([^{]+)|an? ([^{]+) of) \{object\}$|^\{object\} is the ([^{]+) of \{subject\}$/;
const DEED = /^\{subject\} (?:was |is )?((?:\p{Ll}+ )?\p{Ll}+ed) on \{object\}$/u;

/** What a frame has in common with its kin. Undefined if it is neither an attribute nor a dated deed. */
function familyOf(key: string): string | undefined {
  const [, deed] = DEED.exec(key) ?? [];
  const noun = deed ? `${deed} date` : ATTRIBUTE.exec(key)?.slice(1).find(Boolean);
  const words =
    noun
      ?.toLowerCase()
      .split(" ")
      .filter((word) => !LIGHT.has(word)) ?? [];
  // "Owner" is not "owned", so only what is dated has its endings cut.
  const isDated = words.length > 1 && words.some((word) => TIMES.has(word) && word !== "time");
  const roots = words.map((word) =>
    !isDated ? word.replace(/(?<=[^s]{2})s$/, "") : TIMES.has(word) ? "date" : stem(word),
  );
  const isOrdered = words.some((word) => /^(?:to|from|per|by|in|for|on|at)$/.test(word));
  return roots.length === 0 ? undefined : (isOrdered ? roots : roots.sort()).join(" ");
}

const families = lazily(() =>
  groupBy(
    groupBy(allExamples(), ({ key }) => key),
    ([key]) => familyOf(key),
  ),
);

/** The examples of the frame's other names, with those of their clauses that have a verb and no word of that name alone. */
export const kinOf = memoised((own): readonly Example[] => {
  const family = familyOf(own);
  const words = own.split(" ");
  const isForeign = (word: string): boolean =>
    (LIGHT.has(word) || TIMES.has(word)) && !/^(?:of|the)$/.test(word) && !words.includes(word);
  return (family === undefined || DEED.test(own) ? [] : (families().get(family) ?? [])).flatMap(([key, examples]) =>
    (key === own ? [] : examples).map((example) => ({
      ...example,
      clauses: example.clauses
        .map((clause) => (clause === "=" ? key.replace("{subject} ", "").replace("{object}", "_") : clause))
        .filter((clause) => !/^\*?'s |\{/.test(clause) && !clause.split(" ").some(isForeign)),
    })),
  );
});
