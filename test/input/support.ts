import { packagePath } from "../../src/core/package.js";
import { readGraph } from "../../src/input/index.js";
import { tempFile } from "../support/temp-file.js";

export const form = (name: string) => packagePath(`test/fixtures/forms/${name}`);

/** What every file in fixtures/forms states. */
export const SEVEN_FACTS = [
  "Port Ansel, Norvale | population | 12480",
  "Skärvik Lighthouse | architect | Zofia Wrońska",
  "Skärvik Lighthouse | height in metres | 31.5",
  "Skärvik Lighthouse | location | Port Ansel, Norvale",
  'Skärvik Lighthouse | nickname | The "Old Candle"',
  "Skärvik Lighthouse | opening date | 1894-06-17",
  "Zofia Wrońska | birth place | Port Ansel, Norvale",
];

/** Sorted, as `s | p | o (qualifier: value)`. */
export const lines = ({ triples }) =>
  triples
    .map(({ subject, predicate, object, qualifiers = [] }) =>
      [`${subject} | ${predicate} | ${object}`, ...qualifiers.map((it) => `(${it.predicate}: ${it.object})`)].join(" "),
    )
    .sort();

export const codes = ({ skipped }) => [...new Set(skipped.map(({ code }) => code))].sort();

/** What reading says of a fault, whether it refuses the file or only sets a record aside. */
export const complaint = (reading) =>
  reading.then(
    ({ skipped }) => skipped.find(({ code }) => code === "bad_record")?.what,
    ({ message }) => message,
  );

export const read = (name: string, contents, options?) =>
  readGraph(
    tempFile(name, [Object, Array].includes(contents.constructor) ? JSON.stringify(contents) : contents),
    options,
  );

export const PREFIXES = `@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
  @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
  @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
  @prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix dbo: <http://dbpedia.org/ontology/> .
  @prefix dbp: <http://dbpedia.org/property/> . @prefix dbr: <http://dbpedia.org/resource/> .
  @prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .\n`;

export const turtle = (body: string, options?) => read("graph.ttl", PREFIXES + body, options);

/** Flags that take values, as the library's options. */
export const optionsOf = (args: string[]) =>
  Object.fromEntries(
    args.flatMap((flag, index) => {
      if (!flag.startsWith("--")) return [];
      const key = flag.slice(2).replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
      return [[key, /clude$|Columns$/.test(key) ? [args[index + 1]] : args[index + 1]]];
    }),
  );
