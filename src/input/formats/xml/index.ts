import type { Draft, ParseOptions } from "../draft.js";
import { checkCells } from "../limits.js";
import { RDF } from "../rdf/iri.js";
import { badFile } from "../source.js";
import { addSolutions, resultTerm } from "../sparql.js";
import { addGraphml } from "./graphml.js";
import { childrenNamed, parseXml, type XmlElement } from "./parse.js";

/** RDF/XML, GraphML or SPARQL results, as the root element says. */
export async function readXmlGraph(text: string, name: string, draft: Draft, options: ParseOptions): Promise<void> {
  const root = parseXml(text, name, (element) => element.name === "graphml" || element.name === "sparql");
  if (root.name === "graphml") return addGraphml(root, name, draft, options);
  if (root.name === "sparql") return addResults(root, name, draft, options);
  // One node may stand in for <rdf:RDF>. OWL/XML and pages declare RDF's namespace too.
  const namespaces = Object.entries(root.attributes).flatMap(([key, value]) => (key.startsWith("xmlns") ? value : []));
  const isNode = namespaces.includes(RDF) || (options.format === "rdfxml" && namespaces.length > 0);
  const isNamed = Object.keys(root.attributes).some((key) => /:(about|ID|nodeID)$/.test(key));
  if (root.name === "RDF" || isNamed || (isNode && !/^(Ontology|svg|html|xmpmeta|rss|feed)$/.test(root.name))) {
    // The parser overlooks a root's attributes, so a node must not be the root.
    const start = text.lastIndexOf("<", root.position - 1);
    const wrapped =
      root.name === "RDF" ? text : `${text.slice(0, start)}<rdf:RDF xmlns:rdf="${RDF}">${text.slice(start)}</rdf:RDF>`;
    return (await import("../rdf/rdf-xml.js")).readRdfXml(wrapped, name, draft);
  }
  const problem = `expected <rdf:RDF>, <graphml> or <sparql>, not <${root.name}>. Export it as RDF/XML, Turtle or GraphML.`;
  throw badFile(name, problem, root.line);
}

function addResults(root: XmlElement, name: string, draft: Draft, options: ParseOptions): void {
  const [[head], [results]] = [childrenNamed(root, "head"), childrenNamed(root, "results")];
  if (!head || !results)
    throw badFile(name, "expected <head> and <results>. Give a SELECT query's results.", root.line);
  const variables = childrenNamed(head, "variable").map(({ attributes }) => attributes.name ?? "");
  checkCells(name, variables.length * results.children.length);
  const solutions = results.children.map(({ children }) => {
    const terms = new Map(children.map((binding) => [binding.attributes.name, binding.children[0]]));
    return variables.map((variable) => {
      const term = terms.get(variable);
      return term && resultTerm(term.name, term.text, term.attributes["xml:lang"], term.attributes.datatype);
    });
  });
  addSolutions(variables, solutions, name, draft, options);
}
