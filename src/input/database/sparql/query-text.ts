// Just enough of a query's outline to page it. A parser would refuse the prefixes and extensions that a server knows.

/** Strings, IRIs, escapes and comments, in which a brace or a keyword means nothing. */
const QUOTED =
  /"""(?:[^\\]|\\.)*?"""|'''(?:[^\\]|\\.)*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<[^<>"{}|^`\\\s]*>|\\.|#[^\r\n]*/gs;

const keyword = (pattern: string, flags = "") => new RegExp(`(?<![\\w?$:.-])(?:${pattern})(?![\\w:.-])`, `i${flags}`);
const FORM = keyword("SELECT|CONSTRUCT|DESCRIBE|ASK");
const DATASET = keyword("FROM(?:\\s+NAMED)?\\s*[^\\s{]+", "g");
const SLICE = keyword("(LIMIT|OFFSET)\\s+(\\d+)", "g");

/** The query at its own length, with comments and the insides of strings, IRIs and braces blanked. */
function outlineOf(query: string): string {
  const unquoted = query.replace(QUOTED, (text) =>
    text.startsWith("#") ? " ".repeat(text.length) : `<${"~".repeat(text.length - 2)}>`,
  );
  let depth = 0;
  return unquoted.replace(/[{}]|[^{}]+/g, (piece) => {
    if (piece === "{") return depth++ === 0 ? piece : " ";
    if (piece === "}") return --depth === 0 ? piece : " ";
    return depth === 0 ? piece : " ".repeat(piece.length);
  });
}

/** `SELECT`, `CONSTRUCT`, `DESCRIBE` or `ASK`. An update has none. */
export const formOf = (query: string): string | undefined => FORM.exec(outlineOf(query))?.[0].toUpperCase();

/** A query, from which others are made that ask for parts of its results. */
export class Query {
  readonly limit: number = Infinity;
  private readonly offset: number = 0;
  private readonly prologue: string;
  private readonly dataset: string[] = [];
  /** From its form to the end of ORDER BY. */
  private readonly body: string;
  private readonly bodyWithoutDataset: string;
  /** The VALUES clause that may end a query. */
  private readonly values: string;
  private readonly isOrdered: boolean;

  constructor(text: string) {
    const outline = outlineOf(text);
    const start = outline.search(FORM);
    const valuesStart = keyword("VALUES").exec(outline)?.index ?? text.length;
    const slices = [...outline.matchAll(SLICE)];
    for (const [, name, count] of slices) {
      if (name!.toUpperCase() === "LIMIT") this.limit = Number(count);
      else this.offset = Number(count);
    }
    const end = slices[0]?.index ?? valuesStart;
    this.prologue = text.slice(0, start);
    this.body = text.slice(start, end);
    this.values = text.slice(valuesStart);
    this.isOrdered = keyword("ORDER\\s+BY").test(outline);

    let [rest, from] = ["", start];
    for (const { index, 0: clause } of outline.matchAll(DATASET)) {
      this.dataset.push(text.slice(index, index + clause.length));
      rest += text.slice(from, index);
      from = index + clause.length;
    }
    this.bodyWithoutDataset = rest + text.slice(from, end);
  }

  /** Asks for `size` of the solutions that follow the first `count`. */
  after(count: number, size: number): string {
    const limit = Math.min(size, this.limit - count);
    return `${this.prologue}${this.body}\nLIMIT ${limit} OFFSET ${this.offset + count}\n${this.values}`;
  }

  /** A page of a SELECT. Only a full order keeps pages from overlapping. It is in a subquery, since Virtuoso will not skip far in its own. */
  page(variables: string[], from: number, size: number): string {
    const names = variables.map((name) => `?${name}`).join(" ");
    const ordered = `${this.bodyWithoutDataset}\n${this.isOrdered ? "" : "ORDER BY "}${names}\n${this.values}\n`;
    const slice = `LIMIT ${Math.min(size, this.limit - from)} OFFSET ${this.offset + from}`;
    return `${this.prologue}SELECT ${names} ${this.dataset.join(" ")} WHERE { { ${ordered} } } ${slice}`;
  }
}

/** Some servers hold IRIs that no query can spell. */
export const isSpellable = (iri: string): boolean => /^[a-z][\w+.-]*:[^<>"{}|^`\\ \p{Cc}]*$/iu.test(iri);

export const iriList = (iris: string[]): string => iris.map((iri) => `<${iri}>`).join(" ");

/** JSON's escapes are SPARQL's too. */
export const stringLiteral = (text: string): string => JSON.stringify(text);

const IRIS_IN_A_QUERY = 200;

export function* batchesOf(iris: Iterable<string>): Generator<string[], void> {
  const spellable = [...iris].filter(isSpellable);
  for (let from = 0; from < spellable.length; from += IRIS_IN_A_QUERY)
    yield spellable.slice(from, from + IRIS_IN_A_QUERY);
}
