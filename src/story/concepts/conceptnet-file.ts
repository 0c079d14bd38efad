import Papa from "papaparse";
import { GraphtellError, messageOf } from "../../core/errors.js";
import type { ConceptEdge } from "../../core/story.js";
import { columnKey, edgeColumns } from "../../input/formats/columns.js";
import { MEBIBYTE } from "../../input/formats/limits.js";
import { decoderFor, readChunks } from "../../input/formats/text.js";
import { termWords } from "./words.js";
import { unzipped } from "../../input/formats/gzip.js";

const FORMS =
  "Give ConceptNet's assertions file, or lines of a head, a relation, a tail and perhaps a weight, with tabs or commas between.";
const ENGLISH_TERM = /^\/c\/en\/([^/]+)/;
const ONE_WORD = /^\p{L}+$/u;
const DELIMITERS = ["\t", ",", ";"];
/** ConceptNet's own, by `columnKey`. */
const RELATIONS = new Map(
  (
    "Antonym AtLocation CapableOf Causes CausesDesire CreatedBy DefinedAs DerivedFrom Desires DistinctFrom Entails " +
    "EtymologicallyDerivedFrom EtymologicallyRelatedTo FormOf HasA HasContext HasFirstSubevent HasLastSubevent " +
    "HasPrerequisite HasProperty HasSubevent InstanceOf IsA LocatedNear MadeOf MannerOf MotivatedByGoal NotCapableOf " +
    "NotDesires NotHasProperty PartOf ReceivesAction RelatedTo SimilarTo SymbolOf Synonym UsedFor"
  )
    .split(" ")
    .map((relation) => [columnKey(relation), relation]),
);

export interface ReadOptions {
  signal?: AbortSignal;
  /** How much of the file has been read. */
  onBytes?(done: number): void;
}

/** What a file's first row shows. */
interface Layout {
  delimiter: string;
  hasHeader: boolean;
  /** Indexes of the head, the relation, the tail and the weight. */
  columns: number[];
  width: number;
}

/** Streams the assertions between English terms, from the official file or a list. Either may be gzipped. */
export async function* readAssertions(file: string, options: ReadOptions = {}): AsyncGenerator<ConceptEdge, void> {
  let line = 0;
  let layout: Layout | undefined;
  try {
    for await (const lines of linesByChunk(file, options)) {
      for (const text of lines) {
        line++;
        // Most of the official file is in other languages.
        if (/^[\s,;]*$/.test(text) || (text.startsWith("/a/") && !text.includes("/c/en/"))) continue;
        if (!layout && (layout = layoutOf(text)).hasHeader) continue;
        const cells = cellsOf(text, layout.delimiter);
        const edge = cells[0]!.startsWith("/a/") ? official(cells) : listed(cells, layout);
        if (edge) yield edge;
      }
    }
  } catch (cause) {
    options.signal?.throwIfAborted();
    if (cause instanceof GraphtellError) throw cause;
    const place = line > 0 ? `${file}, line ${line}` : file;
    const isCut = (cause as NodeJS.ErrnoException).code?.startsWith("Z_");
    const advice = isCut ? "The file is cut short or damaged. Download it again." : FORMS;
    throw new GraphtellError("invalid_file", `Cannot read ${place}: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

/** Many at a time, since the official file has 34 million. */
async function* linesByChunk(file: string, { signal, onBytes }: ReadOptions): AsyncGenerator<string[], void> {
  async function* counted() {
    let done = 0;
    for await (const chunk of readChunks(file)) {
      signal?.throwIfAborted();
      onBytes?.((done += chunk.length));
      yield chunk;
    }
  }
  let decode: ReturnType<typeof decoderFor> | undefined;
  let unfinished = "";
  for await (const bytes of unzipped(counted())) {
    decode ??= decoderFor(bytes, undefined, "Save it as UTF-8.");
    // A return at the chunk's end may be half of a line break.
    const lines = (unfinished + decode(bytes, file, true)).split(/\r?\n|\r(?!$)/);
    unfinished = lines.pop()!;
    yield lines;
    if (unfinished.length > MEBIBYTE) throw new Error("a line is over 1 MiB long");
  }
  yield [unfinished + (decode?.(new Uint8Array(), file) ?? "")];
}

function cellsOf(text: string, delimiter: string): string[] {
  const isQuoted = text.startsWith('"') || text.includes(`${delimiter}"`);
  const parsed = isQuoted ? Papa.parse<string[]>(text, { delimiter }) : undefined;
  // A list that no spreadsheet saved may have a lone quote in a term.
  const cells = parsed?.errors.length === 0 ? parsed.data[0]! : text.split(delimiter);
  return cells.map((cell) => cell.trim());
}

/** Published lists also have the relation first or last. */
function layoutOf(text: string): Layout {
  const delimiter = DELIMITERS.find((each) => cellsOf(text, each).length >= 3) ?? "\t";
  const cells = cellsOf(text, delimiter);
  const keys = cells.map(columnKey);
  const named = edgeColumns(cells);
  if (named?.predicates.length) {
    const columns = [named.subject, named.predicates[0]!, named.object, keys.indexOf("weight")];
    return { delimiter, hasHeader: true, columns, width: cells.length };
  }
  const relation = [1, 0, 2].find((at) => cells[at]?.startsWith("/r/") || RELATIONS.has(keys[at] ?? "")) ?? 1;
  const [head, tail] = [0, 1, 2].filter((at) => at !== relation);
  return { delimiter, hasHeader: false, columns: [head!, relation, tail!, 3], width: 4 };
}

function official([, relation, start, end, about]: string[]): ConceptEdge | undefined {
  if (!about) throw new Error("it lacks some of the official file's five columns");
  const [head, tail] = [termOf(start!), termOf(end!)];
  if (!head || !tail) return undefined;
  return { head, relation: relationOf(relation!), tail, weight: JSON.parse(about).weight ?? 1 };
}

function listed(cells: string[], { columns, width }: Layout): ConceptEdge | undefined {
  const [start, relation, end, weight] = columns.map((index) => cells[index]);
  if (!start || !relation || !end || cells.slice(width).some(Boolean)) throw new Error("it is not an assertion");
  const strength = Number(weight?.replace(",", ".") || 1);
  if (!Number.isFinite(strength)) throw new Error(`its weight, ${JSON.stringify(weight)}, is not a number`);
  const [head, tail] = [termOf(start), termOf(end)];
  return head && tail ? { head, relation: relationOf(relation), tail, weight: strength } : undefined;
}

/** Nothing for a web address, or for a URI of another language. */
const termOf = (node: string): string | undefined =>
  /^(\/c\/|https?:)/.test(node) ? ENGLISH_TERM.exec(node)?.[1] : node.normalize();

function relationOf(cell: string): string {
  const name = cell.replace(/^\/r\//, "").replace(/\s+/g, " ");
  return RELATIONS.get(columnKey(name)) ?? name;
}

/** The assertions that a walk can use: those between two single words, as lemmas. */
export async function* readConceptEdges(file: string, options?: ReadOptions): AsyncGenerator<ConceptEdge, void> {
  const lemmas = new Map<string, string>();
  const lemmaOf = (term: string) => {
    if (!lemmas.has(term)) {
      // A slice would keep its whole chunk of the file in memory.
      const copy = structuredClone(term);
      const [word, ...more] = termWords(copy);
      lemmas.set(copy, word && more.length === 0 ? word.lemma : copy.toLowerCase());
    }
    return lemmas.get(term)!;
  };
  for await (const edge of readAssertions(file, options)) {
    if (!ONE_WORD.test(edge.head) || !ONE_WORD.test(edge.tail) || edge.weight <= 0) continue;
    const [head, tail] = [lemmaOf(edge.head), lemmaOf(edge.tail)];
    if (head !== tail) yield { ...edge, head, tail };
  }
}
