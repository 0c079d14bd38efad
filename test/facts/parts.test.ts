import fc from "fast-check";
import { expect, test } from "vitest";
import { splitGraph } from "../../src/facts/plan/parts.js";

const edge = (subject: string, predicate: string, object: string) => ({ subject, predicate, object });
const star = (subject: string, count: number) =>
  Array.from({ length: count }, (_, n) => edge(subject, `p${n}`, `${subject}${n}`));

test("a small connected graph stays whole and in order", () => {
  expect(splitGraph([edge("b", "p", "c"), edge("a", "p", "b")])).toEqual([{ edges: [0, 1], opensParagraph: true }]);
});

test("unrelated things never share a part", () => {
  const parts = splitGraph([edge("a", "p", "1"), edge("constructor", "p", "2"), edge("a", "q", "3")]);
  expect(parts.map(({ edges }) => edges)).toEqual([[0, 2], [1]]);
});

test("a large graph is told from its main entity outwards, a paragraph for each subject", () => {
  const edges = [...star("main0", 2), ...star("main", 8)];
  expect(splitGraph(edges)).toEqual([
    { edges: [2, 3, 4, 5], opensParagraph: true },
    { edges: [6, 7, 8, 9], opensParagraph: false },
    { edges: [0, 1], opensParagraph: true },
  ]);
});

test("every edge is in exactly one part of at most seven", () => {
  const node = fc.constantFrom("a", "b", "c", "d", "e", "12", "__proto__");
  const edges = fc.array(fc.record({ subject: node, predicate: fc.constantFrom("p", "q", "r"), object: node }), {
    maxLength: 60,
    size: "max",
  });
  fc.assert(
    fc.property(edges, (graph) => {
      const parts = splitGraph(graph).map((part) => part.edges);
      expect(parts.flat().sort((a, b) => a - b)).toEqual([...graph.keys()]);
      expect(parts.filter((part) => part.length === 0 || part.length > 7)).toEqual([]);
    }),
    { seed: 1 },
  );
});
