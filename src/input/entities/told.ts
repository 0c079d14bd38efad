import type { GraphtellError } from "../../core/errors.js";
import type { Skipped, Triple } from "../../core/schemas.js";

/** What there is to say of an entity, or of one chunk of it. A row that has no id and no name goes by its line. */
export type Told =
  | {
      id: string;
      triples: Triple[];
      /** A triple without an object for each of a row's empty cells. */
      blanks?: Triple[];
      /** The entity to open with, where the triples have several subjects. */
      about?: string;
      skipped: Skipped[];
    }
  | { id: string | number; error: GraphtellError };
