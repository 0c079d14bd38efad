import { RdfXmlParser } from "rdfxml-streaming-parser";
import { GraphtellError, messageOf } from "../../../core/errors.js";
import type { Draft } from "../draft.js";
import { badFile, shortened } from "../source.js";
import { RELATIVE } from "./iri.js";
import { QuadReader } from "./quads.js";
import { parseQuads } from "./stream.js";

/** The text must be well formed: this parser accepts a file that is cut short. */
export async function readRdfXml(text: string, name: string, draft: Draft): Promise<void> {
  const options = { baseIRI: RELATIVE, trackPosition: true, validateUri: false, allowDuplicateRdfIds: true };
  const reader = new QuadReader(draft);
  try {
    await parseQuads(text, new RdfXmlParser(options), (quad) => reader.add(quad));
  } catch (error) {
    if (error instanceof GraphtellError) throw error;
    const [, line, what = ""] = /^(?:(?:Line )?(\d+)(?: column |:)\d+: )?(.*?)\.?$/s.exec(messageOf(error))!;
    throw badFile(name, `${shortened(what, 200)}. Correct the RDF/XML there.`, line ? Number(line) : undefined);
  }
}
