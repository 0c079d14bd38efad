/**
 * Words the facts of datasets/phrases.tsv again, after a change to the wording. A clause is found by its reading.
 * Usage: tsx bench/phrases.ts
 */
import { readFileSync, writeFileSync } from "node:fs";
import { PHRASES } from "../src/facts/phrases/book.js";
import { prepare } from "../src/facts/prepare.js";

const lines = readFileSync(PHRASES, "utf8").trimEnd().split("\n");
let subject = "";
const worded = lines.map((line) => {
  const [name, predicate = "", given = "", frame, , ...rest] = line.split("\t");
  if (name) subject = name;
  if (frame === undefined) return line;
  // Beside a second value, a predicate may be worded as one of several.
  const values = /^One |^\{object\} \S+ an? /.test(frame) ? [given, "Orm"] : [given];
  const fact = prepare({ triples: values.map((value) => [subject, predicate, value] as [string, string, string]) })
    .facts[0]!;
  if (fact.frame !== frame) console.log(`${predicate} | ${given}: ${frame} is now ${fact.frame}`);
  return ["", predicate, given, fact.frame, fact.object === given ? "" : fact.object, ...rest].join("\t");
});
writeFileSync(PHRASES, `${worded.join("\n")}\n`);
