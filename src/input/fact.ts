import type { Triple } from "../core/schemas.js";

/** A triple that does not yet have its subject. */
export interface Fact extends Pick<
  Triple,
  "predicate" | "object" | "objectId" | "id" | "qualifiers" | "symmetric" | "citation"
> {
  predicateId: string;
  /** `include` names its predicate, or one on the way to it. */
  included: boolean;
}
