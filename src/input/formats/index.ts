import type { Draft, ParseOptions } from "./draft.js";
import { type Format, formatOf, namedFormat } from "./kinds.js";
import { READ_LIMITS } from "./limits.js";
import { badFile, type Source, textPieces } from "./source.js";

const SPREADSHEETS = /^(xls[xmb]?|ods|numbers)$/;
const TURTLE_FAMILY: Partial<Record<Format, string>> = {
  turtle: "Turtle",
  ntriples: "N-Triples",
  nquads: "N-Quads",
  trig: "TriG",
  n3: "N3",
};
const SYNTAXES: Partial<Record<Format, Syntax>> = {
  ...{ json: "json", jsonl: "json", jsonld: "json", graphology: "json", wikidata: "json" },
  ...{ xml: "xml", rdfxml: "xml", graphml: "xml", csv: "rows", tsv: "rows", webnlg: "rows" },
};

type Syntax = "json" | "xml" | "turtle" | "rows";

/** Adds a source's statements to the draft. Each parser is loaded when it is first needed. */
export async function readSource(source: Source, draft: Draft, given: ParseOptions): Promise<void> {
  const { name, extension = "" } = source;
  if (given.format === undefined && SPREADSHEETS.test(extension)) {
    throw badFile(name, "a workbook is not read. Save its sheet as CSV.");
  }
  const format = given.format === undefined ? (formatOf(extension) ?? "text") : namedFormat(given.format);
  const options = { ...given, format };
  if (format in TURTLE_FAMILY) {
    const pieces = textPieces(source, READ_LIMITS.streamedBytes, options.encoding);
    return (await import("./rdf/turtle.js")).readTurtle(pieces, name, draft, TURTLE_FAMILY[format]);
  }

  let text = "";
  for await (const piece of textPieces(source, READ_LIMITS.textBytes, options.encoding)) text += piece;
  if (!/\S/.test(text)) throw badFile(name, "it is empty. Give a graph.");
  const syntax = SYNTAXES[format] ?? syntaxOf(text);
  if (syntax === "json") return (await import("./json/index.js")).readJsonGraph(text, name, draft, options);
  if (syntax === "xml") return (await import("./xml/index.js")).readXmlGraph(text, name, draft, options);
  if (syntax === "turtle" && format === "text")
    return (await import("./rdf/turtle.js")).readTurtle([text], name, draft);
  return (await import("./tables/index.js")).readRows(text, name, draft, options);
}

/** For a pipe, or a format that has several syntaxes. */
export function syntaxOf(text: string): Syntax {
  const start = text.slice(0, 20_000).replace(/^#.*/gm, "").trimStart();
  if (/^(\{|\[\s*([[{"\]]|$))/.test(start)) return "json";
  if (/^(@prefix|@base|(prefix\s+\S*:|base)\s*<|(<[^\s>]*>|_:\S+)\s+(<\w+:[^\s>]*>|a)\s)/i.test(start)) return "turtle";
  return /^<([?!]|[\w:.-]+[\s>])/.test(start) ? "xml" : "rows";
}
