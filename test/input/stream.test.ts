import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { Draft } from "../../src/input/formats/draft.js";
import { streamTable } from "../../src/input/formats/tables/stream.js";

async function streamed(text, pieceLength) {
  async function* rest() {
    for (let at = 100; at < text.length; at += pieceLength) yield text.slice(at, at + pieceLength);
  }
  const table = await streamTable({ name: "shop", start: text.slice(0, 100), rest: rest() }, "rows", new Draft(), {
    lang: "en",
  });
  const blocks = [];
  for await (const block of table.blocks) blocks.push(block);
  return { blocks: blocks.length, rows: blocks.flat() };
}

const START = [["name", "note", "price"], ...Array.from({ length: 9 }, (_, index) => [`Lamp ${index}`, "new", "12"])];

test("a table's rows and their lines are the same wherever its blocks end", async () => {
  const note = fc.array(fc.constantFrom("a", '"', ",", "\t", "\n", "x".repeat(3000)), { maxLength: 8 });
  const form = fc.record({ delimiter: fc.constantFrom(",", ";", "\t"), newline: fc.constantFrom("\n", "\r\n", "\r") });
  const notes = fc.array(note, { minLength: 100, maxLength: 120 });
  const property = fc.asyncProperty(notes, form, fc.integer({ min: 500, max: 5000 }), async (all, config, length) => {
    const body = all.map((parts, index) => [`Mug ${index}`, `<${parts.join("")}${"y".repeat(700)}>`, "7"]);
    const { rows, blocks } = await streamed(Papa.unparse([...START, ...body], config), length);
    expect(blocks).toBeGreaterThan(1);
    expect(rows.map(({ cells }) => cells)).toEqual([...START.slice(1), ...body]);
    expect(rows.at(-1).line).toBe(START.length + body.slice(0, -1).join("\n").split("\n").length + 1);
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test("a quote that never closes costs only its own row", async () => {
  const body = Array.from({ length: 300 }, (_, index) => `Mug ${index},${index === 5 ? '"' : ""}${"y".repeat(700)},7`);
  const { rows } = await streamed([...START, ...body].join("\n"), 4096);
  expect(rows.length).toBe(309);
  expect(rows.filter(({ fault }) => fault).map(({ line }) => line)).toEqual([16]);
});
