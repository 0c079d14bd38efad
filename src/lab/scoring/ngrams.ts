export const ngramCount = (length: number, order: number): number => Math.max(0, length - order + 1);

/** A hypothesis's n-grams, of words or of characters, as a trie with numbered nodes. Node 0 is the root. */
export class Ngrams {
  readonly #symbols = new Map<string, number>();
  readonly #children = new Map<number, number>();
  readonly #orders = [0];
  readonly #counts = [0];

  constructor(
    hypothesis: readonly string[],
    private readonly maxOrder: number,
  ) {
    for (const item of hypothesis) if (!this.#symbols.has(item)) this.#symbols.set(item, this.#symbols.size);
    const symbols = hypothesis.map((item) => this.#symbols.get(item)!);
    for (let start = 0; start < symbols.length; start++) {
      let node = 0;
      for (let order = 1; order <= maxOrder && start + order <= symbols.length; order++) {
        const edge = this.#edge(node, symbols[start + order - 1]!);
        node = this.#children.get(edge) ?? this.#add(edge, order);
        this.#counts[node]!++;
      }
    }
  }

  /** For each order, the n-grams found in a reference. Each counts at most as often as one reference has it. */
  clippedMatches(references: readonly (readonly string[])[]): number[] {
    const most = references.map((reference) => this.#countIn(reference)).reduce(elementwiseMax);
    const matches = new Array<number>(this.maxOrder).fill(0);
    for (let node = 1; node < most.length; node++) {
      matches[this.#orders[node]! - 1]! += Math.min(most[node]!, this.#counts[node]!);
    }
    return matches;
  }

  #countIn(reference: readonly string[]): number[] {
    const counts = new Array<number>(this.#counts.length).fill(0);
    const symbols = reference.map((item) => this.#symbols.get(item));
    for (let start = 0; start < symbols.length; start++) {
      let node: number | undefined = 0;
      for (let at = start; symbols[at] !== undefined; at++) {
        node = this.#children.get(this.#edge(node, symbols[at]!));
        if (node === undefined) break;
        counts[node]!++;
      }
    }
    return counts;
  }

  #edge(node: number, symbol: number): number {
    return node * this.#symbols.size + symbol;
  }

  #add(edge: number, order: number): number {
    const node = this.#counts.push(0) - 1;
    this.#orders.push(order);
    this.#children.set(edge, node);
    return node;
  }
}

const elementwiseMax = (a: number[], b: number[]): number[] => a.map((value, i) => Math.max(value, b[i]!));
