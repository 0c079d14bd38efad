import { remember } from "../core/remember.js";
import { GraphtellError } from "../core/errors.js";
import { quote } from "../core/parse.js";
import { spelt } from "../core/spelling.js";
import { columnKey } from "./formats/columns.js";
import { iriIn, localName } from "./formats/rdf/iri.js";
import type { Skips } from "./formats/skips.js";

export interface Match {
  included: boolean;
  excluded: boolean;
}

const NO_MATCH: Match = { included: false, excluded: false };

/** `include` and `exclude`. A pattern is a predicate's id, its local name or its words, in any case. */
export class PredicateFilter {
  private readonly matches = new Map<string, Match>();
  private readonly used = new Set<string>();

  constructor(
    private readonly include: string[] = [],
    private readonly exclude: string[] = [],
  ) {}

  match(id: string, words = ""): Match {
    if (this.include.length + this.exclude.length === 0) return NO_MATCH;
    return remember(this.matches, `${id} ${words}`, () => {
      const keys = [id, localName(id), words].map(columnKey).filter(Boolean);
      const fits = (pattern: string) =>
        pattern === id || keys.includes(columnKey(iriIn(pattern) ?? pattern.replace(/^[\w-]+:/, "")));
      const [included, excluded] = [this.include.filter(fits), this.exclude.filter(fits)];
      for (const pattern of [...included, ...excluded]) this.used.add(pattern);
      return { included: included.length > 0, excluded: excluded.length > 0 };
    });
  }

  allows({ included, excluded }: Match): boolean {
    return !excluded && (included || this.include.length === 0);
  }

  /** A pattern that matches nothing is usually misspelt. */
  reportUnused(skips: Skips): void {
    const unused = (patterns: string[]) => patterns.filter((pattern) => !this.used.has(pattern));
    if (this.include.length > 0 && unused(this.include).length === this.include.length) {
      const message = `No predicate matches ${quote(this.include.join(", "))}. Give ${spelt("include")} an id or words that graphtell triples shows.`;
      throw new GraphtellError("invalid_request", message);
    }
    for (const pattern of unused([...this.include, ...this.exclude]))
      skips.add("unmatched_filter", pattern, () => pattern);
  }
}
