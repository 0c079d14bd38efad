import fc from "fast-check";
import { expect, test } from "vitest";
import { splitGraph } from "../../../src/facts/plan/parts.js";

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

const told = (edges, about?) =>
  splitGraph(edges, about).map((part) => `${part.opensParagraph ? "¶ " : ""}${part.edges.join(" ")}`);

test("a large graph is told from its main entity outwards, and says first what that is", () => {
  const edges = [...star("main0", 4), ...star("main", 9), { ...edge("main", "type", "city"), isKind: true }];
  expect(told(edges)).toEqual(["¶ 13 4 5 6 7", "8 9 10 11 12", "¶ 0 1 2 3"]);
});

test("the entity that was asked for opens the text, with what points at it", () => {
  const edges = [...star("firm", 8), edge("firm", "seat", "Boston"), edge("Boston", "is a", "city")];
  expect(told(edges, "Boston")).toEqual(["¶ 9 8", "0 1 2 3 4 5 6 7"]);
});

test("the links of a chain share parts and a paragraph", () => {
  const chain = Array.from({ length: 10 }, (_, n) => edge(`n${n}`, "next", `n${n + 1}`));
  expect(told(chain)).toEqual(["¶ 0 1 2 3 4 5", "6 7 8 9"]);
});

test("a table's rows keep their order, though they share values and the last has most", () => {
  const row = (name, extra = []) => ["maker", "colour", "size", ...extra].map((column) => edge(name, column, column));
  expect(told([...row("a"), ...row("b"), ...row("c", ["note"])])).toEqual(["¶ 0 1 2", "¶ 3 4 5", "¶ 6 7 8 9"]);
});

test("many subjects with one object are one list", () => {
  const edges = [
    edge("Oslo", "country", "Norway"),
    ...Array.from({ length: 10 }, (_, n) => edge(`p${n}`, "home", "Oslo")),
  ];
  expect(told(edges)).toEqual(["¶ 0", "1 2 3 4 5 6 7 8 9 10"]);
});

test("every edge is in exactly one part, which is small or has one predicate", () => {
  const node = fc.constantFrom("a", "b", "c", "d", "e", "12", "__proto__");
  const predicate = fc.constantFrom("p", "q", "r");
  const edges = fc.array(fc.record({ subject: node, predicate, object: node, isLiteral: fc.boolean() }), {
    maxLength: 60,
    size: "max",
  });
  fc.assert(
    fc.property(edges, fc.option(node, { nil: undefined }), (graph, about) => {
      const parts = splitGraph(graph, about).map((part) => part.edges);
      expect(parts.flat().sort((a, b) => a - b)).toEqual([...graph.keys()]);
      const isList = (part) => new Set(part.map((index) => graph[index].predicate)).size === 1;
      expect(parts.filter((part) => part.length === 0 || (part.length > 8 && !isList(part)))).toEqual([]);
    }),
    { seed: 1 },
  );
});
