/** A map, or a weak one. */
type Known<Key, Value> = Pick<Map<Key, Value>, "has" | "get"> & { set(key: Key, value: Value): unknown };

/** The map's value for the key, which is computed and kept if there is none. */
export function remember<Key, Value>(known: Known<Key, Value>, key: Key, compute: () => Value): Value {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as Value;
}

/** Past these, remembering costs more memory than it saves time. */
const LIMITS = { most: 4096, longest: 300 };

/** The same function, which keeps its latest answers for short texts. Callers must not change them. */
export function memoised<Value>(compute: (text: string) => Value, { most, longest } = LIMITS): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    if (text.length > longest) return compute(text);
    if (known.size >= most) known.clear();
    return remember(known, text, () => compute(text));
  };
}

/** Computes the value when it is first asked for. */
export function lazily<Value>(compute: () => Value): () => Value {
  let known: [Value] | undefined;
  return () => (known ??= [compute()])[0];
}
