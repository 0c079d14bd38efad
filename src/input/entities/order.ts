// Orders that depend on what a graph says, and not on how its file happens to list it.
import { remember } from "../../core/remember.js";
import { type Draft, type Statement, Thing, type Value } from "../formats/draft.js";
import { sortedBy } from "../formats/keys.js";
import { digest } from "../ids.js";
import { TYPE } from "../predicates.js";

/** How far a blank node's contents tell it from its siblings. */
const DEPTH = 3;

/**
 * Puts each thing's statements in order before any is chosen over another. A row's or a node's own attributes, and a
 * Wikidata item's claims, are one record's contents, so they stay as they are.
 */
export function sortStatements(draft: Draft): void {
  const contents = Array.from({ length: DEPTH + 1 }, () => new Map<Thing, string>());
  function objectKey(object: Value, depth: number): string {
    if (!(object instanceof Thing)) return `${object.value}\t${object.language ?? ""}\t${object.datatype ?? ""}`;
    if (object.kind !== "blank") return object.id;
    return remember(contents[depth]!, object, () => {
      const inner = depth < DEPTH ? (object.statements ?? []).map((it) => keyOf(it, depth + 1)) : [];
      return `${object.label ?? ""}\t${digest(inner.sort().join("\n"))}`;
    });
  }
  const keyOf = ({ predicate, object }: Statement, depth = 0): string =>
    `${predicate.id === TYPE ? "" : predicate.id}\t${objectKey(object, depth)}`;
  const isAttribute = ({ predicate, object }: Statement) =>
    predicate.id === TYPE || !(object instanceof Thing) || object.kind === "blank";

  for (const thing of draft.entries) {
    if (!(thing instanceof Thing) || thing.isItem || !thing.statements) continue;
    thing.statements = sortedBy(thing.statements, (it) => {
      const isOwn = thing.kind === "key" ? isAttribute(it) : it.predicate.kind === "key" && thing.kind === "blank";
      return isOwn ? "" : keyOf(it);
    });
  }
}
