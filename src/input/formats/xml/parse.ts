import { SaxesParser } from "@rubensworks/saxes";
import { checkNamespace, READ_LIMITS } from "../limits.js";
import { badFile, shortened } from "../source.js";

export interface XmlElement {
  /** Without its prefix. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  text: string;
  line: number;
  /** Where its start tag ends in the text. */
  position: number;
}

/** How many times its own length a document's entities may add. Namespaces as entities stay well below it. */
const MAX_EXPANSION = 10;

/**
 * Checks that the text is well formed, and gives its root: with its descendants only if `wantsTree` says so, and
 * without those that `take` takes as they end.
 */
export function parseXml(
  text: string,
  file: string,
  wantsTree: (root: XmlElement) => boolean,
  take?: (element: XmlElement) => boolean,
): XmlElement {
  const parser = new SaxesParser();
  const open: XmlElement[] = [];
  let root: XmlElement | undefined;
  let keeps = false;
  const fail = (problem: string): never => {
    throw badFile(file, problem, parser.line);
  };

  parser.on("error", ({ message }) => {
    const what = shortened(message.replace(/^\d+:\d+: |\.$/g, ""), 200);
    const isEntity = what === "undefined entity";
    fail(
      `${what}. ${isEntity ? "External and nested entities are never read: write out its text." : "Correct the XML there."}`,
    );
  });
  parser.on("doctype", (doctype) => {
    let room = MAX_EXPANSION * text.length;
    for (const [, name, value] of doctype.matchAll(/<!ENTITY\s+([^\s<]+)\s+["']([^"'&<]+)["']\s*>/g)) {
      const get = () =>
        (room -= value!.length) < 0 ? fail("its entities expand too far. Write out their text.") : value;
      Object.defineProperty(parser.ENTITIES, name!, { get, configurable: true });
    }
  });
  parser.on("opentag", ({ name, attributes }) => {
    for (const key in attributes) if (/^xml(ns|:base)/.test(key)) checkNamespace(file, attributes[key]!);
    const element = {
      name: name.slice(name.indexOf(":") + 1),
      attributes,
      children: [],
      text: "",
      line: parser.line,
      position: parser.position,
    };
    if (!root) keeps = wantsTree((root = element));
    else if (keeps) open.at(-1)?.children.push(element);
    if (open.push(element) > READ_LIMITS.nesting) {
      fail(`it is nested past the limit of ${READ_LIMITS.nesting} levels. Flatten it.`);
    }
  });
  parser.on("closetag", () => {
    const element = open.pop()!;
    if (take?.(element)) open.at(-1)?.children.pop();
  });
  for (const event of ["text", "cdata"] as const) {
    parser.on(event, (piece) => {
      if (keeps && open.length > 0) open.at(-1)!.text += piece;
    });
  }
  parser.write(text).close();
  return root!;
}

export const childrenNamed = (element: XmlElement, name: string): XmlElement[] =>
  element.children.filter((child) => child.name === name);

export const descendants = (element: XmlElement): XmlElement[] =>
  element.children.flatMap((child) => [child, ...descendants(child)]);
