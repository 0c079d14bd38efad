import { isBlank } from "../../core/triple-input.js";
import { columnKey, namingColumn, personColumns } from "./columns.js";
import { looksOpaque } from "./opaque.js";
import { type Attributes, scalarText } from "./scalars.js";

/** A node's name, and the attributes that are not part of it. `wanted` is the attribute that the user chose. */
export function takeName(attributes: Attributes, wanted?: string): [string | undefined, Attributes] {
  const keys = filledKeys(attributes);
  const chosen = wanted === undefined ? -1 : keys.map(columnKey).indexOf(columnKey(wanted));
  const column = chosen >= 0 ? chosen : namingColumn(keys);
  return taken(attributes, column >= 0 ? [column] : personColumns(keys));
}

/** For a node with no usual name and an opaque key: `companyName`, an `id` in words, or "Order 10248" from `orderID`. */
export function takeOtherName(attributes: Attributes, types: string[]): [string | undefined, Attributes] {
  const keys = filledKeys(attributes).map(columnKey);
  const ownKey = (suffix: string) => keys.findIndex((key) => types.some((type) => key === columnKey(type) + suffix));
  const isInWords = (index: number) => !looksOpaque(scalarText(attributes[index]![1])!);
  const named = [
    ownKey("name"),
    keys.findIndex((key) => /^(user|screen|nick|host|common|entity)name$|^(caption|text)$/.test(key)),
    keys.findIndex((key, index) => key === "id" && isInWords(index)),
  ].find((index) => index >= 0);
  if (named !== undefined) return taken(attributes, [named]);
  const numbered = [ownKey("id"), ownKey("number")].find((index) => index >= 0);
  if (numbered === undefined) return [undefined, attributes];
  const [number, rest] = taken(attributes, [numbered]);
  return [`${types.find((type) => keys[numbered]!.startsWith(columnKey(type)))} ${number}`, rest];
}

/** An attribute without a value to show has no key here. */
const filledKeys = (attributes: Attributes): string[] =>
  attributes.map(([key, value]) => (isBlank(scalarText(value) ?? "") ? "" : key));

const taken = (attributes: Attributes, indexes: number[]): [string | undefined, Attributes] => [
  indexes.map((index) => scalarText(attributes[index]![1])).join(" ") || undefined,
  attributes.filter((_, index) => !indexes.includes(index)),
];
