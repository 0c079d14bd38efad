import type { Node, Session } from "neo4j-driver-lite";
import { spelt } from "../../../core/spelling.js";
import { columnKey, namingColumn } from "../../formats/columns.js";
import { takeName, takeOtherName } from "../../formats/node-names.js";
import type { GraphNode } from "../../formats/property-graph.js";
import { scalarText } from "../../formats/scalars.js";
import { onlyMatch } from "../common.js";
import { graphNode } from "./records.js";

const BY_ID = "MATCH (n) WHERE elementId(n) = $entity RETURN n";
/** A name may be made of two properties, or of a label and a number, so a value need only end it. */
const BY_VALUE = `MATCH (n) WHERE any(value IN [key IN $keys | toLower(toStringOrNull(n[key]))]
  WHERE $folded = value OR $folded ENDS WITH ' ' + value) RETURN n`;
const ID_KEY = /(id|number|code|sku)$/;

/** The node that an element id, a name or one of its own ids means. */
export async function findNode(
  session: Session,
  entity: string,
  database: string,
  labelColumn?: string,
): Promise<Node> {
  const nodesOf = async (query: string, parameters: object) =>
    (await session.run<{ n: Node }>(query, parameters)).records.map((record) => record.get("n"));
  const [identified] = await nodesOf(BY_ID, { entity });
  if (identified) return identified;

  const folded = entity.toLowerCase();
  const mayName = (key: string) =>
    namingColumn([key]) >= 0 ||
    [ID_KEY, /(name|caption|text)$/].some((pattern) => pattern.test(columnKey(key))) ||
    (labelColumn !== undefined && columnKey(key) === columnKey(labelColumn));
  const { records } = await session.run<{ propertyKey: string }>("CALL db.propertyKeys()");
  const keys = records.map((record) => record.get("propertyKey")).filter(mayName);
  const candidates = await nodesOf(BY_VALUE, { keys, folded });

  const nameOf = ({ attributes, types = [] }: GraphNode) =>
    takeName(attributes, labelColumn)[0] ?? takeOtherName(attributes, types)[0];
  const tests: ((node: GraphNode) => boolean)[] = [
    (node) => nameOf(node) === entity,
    (node) => nameOf(node)?.toLowerCase() === folded,
    ({ attributes }) => attributes.some(([key, value]) => ID_KEY.test(columnKey(key)) && scalarText(value) === entity),
  ];
  const tiers = tests.map((test) => candidates.filter((node) => test(graphNode(node))));
  const ids = (tiers.find(({ length }) => length > 0) ?? []).map(({ elementId }) => elementId);
  const next = `Give ${spelt("entity")} a node's name or element id, and ${spelt("labelColumn")} if an unusual property names it.`;
  const id = onlyMatch(ids, entity, database, next);
  return candidates.find(({ elementId }) => elementId === id)!;
}
