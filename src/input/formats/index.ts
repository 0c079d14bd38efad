import type { Draft, ParseOptions } from "./draft.js";
import { unfenced } from "./fences.js";
import { type Format, formatOf, namedFormat } from "./kinds.js";
import { checkBytes, MEBIBYTE, READ_LIMITS } from "./limits.js";
import { badFile, bytesOf, emptyFile, peeked, type Source, textPieces } from "./source.js";

const OTHER_SPREADSHEETS = /^(xlsb?|ods|numbers)$/;
const TURTLE_FAMILY: Partial<Record<Format, string>> = { turtle: "Turtle", trig: "TriG", n3: "N3" };
const LINE_BASED: Partial<Record<Format, string>> = { ntriples: "N-Triples", nquads: "N-Quads" };
const SYNTAXES: Partial<Record<Format, Syntax>> = {
  ...{ json: "json", jsonl: "json", jsonld: "json", graphology: "json", wikidata: "json", obo: "obo" },
  ...{ xml: "xml", rdfxml: "xml", graphml: "xml", csv: "rows", tsv: "rows", webnlg: "rows" },
};
/** How each begins. */
const BINARY = { xlsx: "PK\x03\x04", parquet: "PAR1\x15" };

type Syntax = "json" | "xml" | "turtle" | "obo" | "rows";

/** Adds a source's statements to the draft. */
export async function readSource(source: Source, draft: Draft, given: ParseOptions): Promise<void> {
  const { name, extension = "" } = source;
  if (given.format === undefined && OTHER_SPREADSHEETS.test(extension)) {
    throw badFile(name, `a .${extension} workbook is not read. Save it as .xlsx, or its sheet as CSV.`);
  }
  const format = given.format === undefined ? (formatOf(extension) ?? "text") : namedFormat(given.format);
  const amountRead = () => draft.size + draft.rows.size;
  const before = amountRead();
  await parse(source, draft, { ...given, format });
  draft.faults.settle(draft.table ? Infinity : amountRead() - before);
}

/** Each parser is loaded when it is first needed. */
async function parse(unopened: Source, draft: Draft, options: ParseOptions & { format: Format }): Promise<void> {
  const { format, encoding } = options;
  const { start, source } = await peeked(unopened);
  const { name } = source;
  const binary = Object.entries(BINARY).find(([, mark]) => start.startsWith(mark))?.[0] ?? format;
  if (binary === "xlsx")
    return (await import("./tables/workbook.js")).readWorkbook(await bytesOf(source), name, draft, options);
  if (binary === "parquet")
    return (await import("./tables/parquet.js")).readParquet(await bytesOf(source), name, draft, options);

  async function* pieces(maxBytes: number) {
    for await (const piece of textPieces(source, maxBytes, encoding)) {
      draft.holdsNul ||= piece.includes("\0");
      yield piece;
    }
  }
  const [turtle, lineBased] = [TURTLE_FAMILY[format], LINE_BASED[format]];
  const streamed = () => pieces(READ_LIMITS.streamedBytes);
  if (turtle) return (await import("./rdf/turtle.js")).readTurtle(streamed(), name, draft, turtle);
  if (lineBased) return (await import("./rdf/line-based.js")).readLineBased(streamed(), name, draft, lineBased);

  const mayStream = draft.settings.keepsTable && !options.amongOthers;
  const rest = pieces(mayStream ? Infinity : READ_LIMITS.textBytes);
  let text = "";
  if (mayStream) {
    for (let next; text.length < MEBIBYTE && !(next = await rest.next()).done;) text += next.value;
    const { streamTable } = await import("./tables/stream.js");
    draft.table = await streamTable({ name, start: text, rest }, SYNTAXES[format] ?? syntaxOf(text), draft, options);
    if (draft.table) return;
  }
  for await (const piece of rest) checkBytes(name, Math.max((text += piece).length, source.size ?? 0));
  if (SYNTAXES[format] !== "xml" && syntaxOf(text) !== "xml") text = unfenced(text, name, draft.skips);
  if (!/\S/.test(text)) throw emptyFile(name);
  const syntax = SYNTAXES[format] ?? syntaxOf(text);
  if (syntax === "json") return (await import("./json/index.js")).readJsonGraph(text, name, draft, options);
  if (syntax === "xml") return (await import("./xml/index.js")).readXmlGraph(text, name, draft, options);
  if (syntax === "obo") return (await import("./obo.js")).readObo(text, name, draft);
  if (syntax === "turtle" && format === "text")
    return (await import("./rdf/turtle.js")).readTurtle([text], name, draft);
  return (await import("./tables/index.js")).readRows(text, name, draft, options);
}

/** For a pipe, or a format that has several syntaxes. */
export function syntaxOf(text: string): Syntax {
  const start = text.slice(0, 20_000).replace(/^#.*/gm, "").trimStart();
  if (/^(format-version:|\[(Term|Typedef)\]\s)/.test(start)) return "obo";
  if (/^(\{|\[\s*([[{"\]]|$))/.test(start)) return "json";
  if (/^(@prefix|@base|(prefix\s+\S*:|base)\s*<|(<[^\s>]*>|_:\S+)\s+(<\w+:[^\s>]*>|a)\s)/i.test(start)) return "turtle";
  return /^<([?!]|[\w:.-]+[\s>])/.test(start) ? "xml" : "rows";
}
