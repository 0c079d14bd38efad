import { GraphtellError } from "../../core/errors.js";
import { quote } from "../../core/parse.js";

/** Each format's name, then its extensions and media types. The content tells apart the kinds of `xml` and `text`. */
const FORMATS = {
  turtle: "ttl text/turtle application/x-turtle",
  ntriples: "nt application/n-triples",
  nquads: "nq application/n-quads",
  trig: "application/trig",
  n3: "text/n3",
  rdfxml: "rdf rdfs application/rdf+xml",
  jsonld: "application/ld+json",
  sparql: "srj srx application/sparql-results+json application/sparql-results+xml",
  csv: "text/csv application/csv",
  tsv: "tab text/tab-separated-values",
  table: "",
  edges: "edgelist",
  xlsx: "xlsm application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  parquet: "application/vnd.apache.parquet application/x-parquet",
  json: "application/json",
  jsonl: "ndjson application/x-ndjson application/ndjson application/jsonl application/x-jsonlines",
  graphology: "",
  graphml: "application/graphml+xml",
  apoc: "neo4j",
  wikidata: "",
  obo: "text/obo",
  webnlg: "",
  xml: "application/xml text/xml",
  text: "txt owl md text/plain text/markdown",
};
export type Format = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

const normalised = (name: string) => name.toLowerCase().replace(/[-_./]/g, "");

const BY_ALIAS = new Map(
  FORMAT_NAMES.flatMap((format) =>
    [format, ...FORMATS[format].split(" ").filter(Boolean)].map((alias) => [normalised(alias), format] as const),
  ),
);

/** The format with this name, extension or media type. */
export const formatOf = (alias = ""): Format | undefined => BY_ALIAS.get(normalised(alias));

export function namedFormat(name: string): Format {
  const format = formatOf(name);
  if (format) return format;
  throw new GraphtellError(
    "invalid_request",
    `${quote(name)} is not a format. Give one of ${FORMAT_NAMES.join(", ")}.`,
  );
}
