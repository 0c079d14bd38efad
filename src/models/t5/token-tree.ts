/**
 * What a reading's decoder cache holds: one token a cell, each continuing an earlier cell. A text is a chain, and
 * beams and choices are branches that share their beginning.
 */
export class TokenTree {
  readonly tokens: number[] = [];
  readonly parents: number[] = [];
  /** The cells before this one are in the cache. The next step evaluates the rest. */
  evaluated = 0;

  get size(): number {
    return this.tokens.length;
  }

  get pending(): number {
    return this.size - this.evaluated;
  }

  /** Returns the new cell. */
  add(token: number, parent = this.size - 1): number {
    this.parents.push(parent);
    return this.tokens.push(token) - 1;
  }

  truncate(size: number): void {
    this.tokens.length = this.parents.length = size;
    this.evaluated = Math.min(this.evaluated, size);
  }

  /** Becomes this chain, keeping what is cached of it but for the last token, whose prediction is wanted. */
  restart(chain: readonly number[]): void {
    const most = Math.min(this.evaluated, chain.length - 1);
    let kept = 0;
    while (kept < most && this.tokens[kept] === chain[kept] && this.parents[kept] === kept - 1) kept++;
    this.truncate(kept);
    for (const token of chain.slice(kept)) this.add(token);
  }
}
