import fc from "fast-check";
import { expect, test } from "vitest";
import { unmarked } from "../../../src/facts/text/markdown.js";
import { readAloud } from "../../../src/facts/verify/review.js";

const blocksOf = ({ text, blocks }) => blocks.map(({ kind, start, end }) => `${kind}: ${text.slice(start, end)}`);

test.each([
  ["**Oslo** is *in* `Norway`, __not__ snake_case.", ["prose: Oslo is in Norway, not snake_case."]],
  ["## Oslo\r\nIt is\r\nlarge.", ["heading: Oslo", "prose: It is large."]],
  ["Stops:\n- Ash\n2. Elm\n\n---\n> So.", ["prose: Stops:", "item: Ash", "item: Elm", "prose: So."]],
  ["**Price:** $5\n**Size**: 2*3", ["item: Price: $5", "item: Size: 2*3"]],
  ["| Name | Age |\n|---|--:|\n| **Ada** | 36 |\n| Bo | |", ["item: Name: Ada; Age: 36", "item: Name: Bo"]],
  ["See [Oslo](https://example.com). ![map](m.png)", ["prose: See Oslo (https://example.com). "]],
  ["It is -5 now. [1]", ["prose: It is -5 now. "]],
])("%j is read as %j", (source, blocks) => {
  expect(blocksOf(unmarked(source))).toEqual(blocks);
});

test("marks that belong to a value stay", () => {
  const facts = [{ subject: "__init__", predicate: "matches", object: "*.py" }];
  expect(readAloud("**__init__** matches `*.py`.", facts).text).toBe("__init__ matches *.py.");
});

test("each word can be traced to its place in the source", () => {
  const piece = fc.constantFrom("Oslo", "Ada", " ", "\n", "**", "- ", "# ", "`", "[", "](", ")", "_", "\r\n", "> ");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const source = pieces.join("");
      const { text, sourceOf } = unmarked(source);
      const traced = [...text.matchAll(/Oslo|Ada/g)].map(({ 0: word, index }) => {
        const { start, end } = sourceOf({ start: index, end: index + word.length });
        return source.slice(start, end);
      });
      expect(traced).toEqual(source.match(/Oslo|Ada/g) ?? []);
    }),
    { seed: 1, numRuns: 300 },
  );
});
