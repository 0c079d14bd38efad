import { hash } from "node:crypto";
import type { Triple } from "../core/schemas.js";

export const digest = (text: string): string => hash("sha256", text).slice(0, 16);

/** Depends on the statement alone, so it is the same in every file and on every run. */
export function statementId(triple: Triple, qualifiers = triple.qualifiers ?? []): string {
  const identity = [
    triple.subjectId ?? triple.subject,
    triple.predicateId ?? triple.predicate,
    triple.objectId ?? triple.object,
    ...qualifiers.map(({ predicate, object }) => [predicate, object]),
  ];
  return digest(JSON.stringify(identity));
}
