import type { Draft } from "../../formats/draft.js";
import { sortedBy } from "../../formats/keys.js";
import { RDF } from "../../formats/rdf/iri.js";
import { QuadReader, type RdfQuad, type RdfTerm } from "../../formats/rdf/quads.js";
import { TYPE } from "../../predicates.js";
import { checkNeighbourhood, NEIGHBOURHOOD_LIMIT } from "../common.js";
import type { Endpoint } from "./endpoint.js";
import { fetchLabels } from "./labels.js";
import { selectAll } from "./pages.js";
import { batchesOf, iriList } from "./query-text.js";

/** How many blank nodes deep a thing's parts are followed, in turn, until none is left unread. */
const LEVELS = [2, 4, 8];

const isBlank = ({ termType }: RdfTerm) => termType === "BlankNode";
const irisAmong = (terms: RdfTerm[]) => terms.filter((it) => it.termType === "NamedNode").map((it) => it.value);
const linkedBy = (quads: RdfQuad[]) =>
  irisAmong(quads.filter(({ predicate }) => predicate.value !== TYPE).flatMap((it) => [it.subject, it.object]));
const keyOf = ({ subject, predicate, object }: RdfQuad) =>
  [subject.value, predicate.value, object.value, object.language, object.datatype?.value].join(" ");

/** Fetches into a draft what `entity` and `depth` would keep of the whole graph, and the labels that it needs. */
export class Neighbourhood {
  private readonly described = new Set<string>();
  private readonly added = new Set<string>();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly draft: Draft,
  ) {}

  async fetch(entities: string[], depth: number, lang: string): Promise<void> {
    const reached = new Set(entities);
    const reach = (iris: string[]) => iris.filter((iri) => !reached.has(iri) && reached.add(iri));
    let frontier = entities;
    for (let step = 0; step < Math.max(1, depth) && frontier.length > 0; step++) {
      const own = await this.describe(frontier);
      frontier = reach([...linkedBy(own), ...(depth > 0 ? await this.fetchIncoming(frontier) : [])]);
    }
    // A thing with no label may be a part of its owner, as a price is, or have a name only in another language.
    const labelled = new Set(this.draft.iris.keys());
    const unlabelled = await fetchLabels(this.endpoint, labelled, this.draft, lang);
    await this.describe(unlabelled.filter((iri) => reached.has(iri)));
    const mentioned = [...this.draft.iris.keys()].filter((iri) => !labelled.has(iri));
    await fetchLabels(this.endpoint, mentioned, this.draft, lang);
  }

  /** Each thing's triples with those of its blank parts, which must come in one answer to be told apart. */
  private async describe(iris: string[]): Promise<RdfQuad[]> {
    const answers: RdfQuad[][] = [];
    for (const batch of batchesOf(iris.filter((iri) => !this.described.has(iri) && this.described.add(iri)))) {
      const own = `VALUES ?s { ${iriList(batch)} } ?s ?p ?o`;
      let quads = await this.triples([own]);
      let hasLists = false;
      for (const levels of LEVELS) {
        if (!hasUnreadBlank(quads)) break;
        const parts = Array.from({ length: levels }, (_, index) => partsAt(index + 1, batch, hasLists));
        quads = await this.triples([own, ...parts]);
        hasLists ||= quads.some(({ predicate }) => predicate.value === `${RDF}rest`);
      }
      answers.push(this.add(quads));
    }
    return answers.flat();
  }

  /** Fetches the links to these things, and gives the IRIs that they come from. */
  private async fetchIncoming(iris: string[]): Promise<string[]> {
    const sources: string[][] = [];
    for (const batch of batchesOf(iris)) {
      const links = await this.triples([`VALUES ?o { ${iriList(batch)} } ?s ?p ?o`]);
      sources.push(irisAmong(this.add(links.filter(({ subject }) => !isBlank(subject))).map((it) => it.subject)));
      if (!links.some(({ subject }) => isBlank(subject))) continue;

      // A link from a blank node is told as its owner's, or by itself if it has none.
      const from = (blank: string) => `VALUES ?e { ${iriList(batch)} } ${blank} ?link ?e FILTER(isBlank(${blank}))`;
      const owners = irisAmong((await this.triples([`${from("?o")} ?s ?p ?o`])).map(({ subject }) => subject));
      const unowned = await this.triples([`${from("?s")} ?s ?p ?o FILTER NOT EXISTS { ?owner ?owns ?s }`]);
      sources.push(linkedBy(await this.describe(owners)), linkedBy(this.add(unowned)));
    }
    return sources.flat();
  }

  /** Sorted, so that a text does not depend on the order of a server's index. */
  private async triples(patterns: string[]): Promise<RdfQuad[]> {
    const union = patterns.map((pattern) => `{ ${pattern} }`).join(" UNION ");
    const query = `SELECT DISTINCT ?s ?p ?o WHERE { ${union} } LIMIT ${NEIGHBOURHOOD_LIMIT + 1}`;
    const { solutions } = await selectAll(this.endpoint, query);
    checkNeighbourhood(solutions.length);
    const quads = solutions.map(([subject, predicate, object]) => ({ subject, predicate, object }) as RdfQuad);
    return sortedBy(quads, keyOf);
  }

  /** Adds one answer's triples, less those that an earlier answer had. */
  private add(quads: RdfQuad[]): RdfQuad[] {
    const reader = new QuadReader(this.draft);
    for (const quad of quads) {
      const hasBlank = isBlank(quad.subject) || isBlank(quad.object);
      if (hasBlank || !this.added.has(keyOf(quad))) reader.add(quad);
      if (!hasBlank) this.added.add(keyOf(quad));
    }
    checkNeighbourhood(this.draft.size);
    return quads;
  }
}

function hasUnreadBlank(quads: RdfQuad[]): boolean {
  const read = new Set(quads.map(({ subject }) => subject.value));
  return quads.some(({ object }) => isBlank(object) && !read.has(object.value));
}

/** The triples of the blank nodes `level` links below some things. All of a list's cells count as one level. */
function partsAt(level: number, iris: string[], hasLists: boolean): string {
  const steps = Array.from({ length: level }, (_, index) => {
    const [from, head, to] = [`?b${index}`, `?head${index}`, index + 1 === level ? "?s" : `?b${index + 1}`];
    const step = hasLists ? `${head} FILTER(isBlank(${head})) ${head} <${RDF}rest>* ${to}` : to;
    return `${from} ?p${index} ${step} FILTER(isBlank(${to}))`;
  });
  return `VALUES ?b0 { ${iriList(iris)} } ${steps.join(" ")} ?s ?p ?o`;
}
