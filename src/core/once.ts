/** Does each key's work once, or again after a failure. */
export class Once<Value> extends Map<string, Promise<Value>> {
  of(key: string, work: () => Promise<Value>): Promise<Value> {
    const forget = (error: unknown) => (this.delete(key), Promise.reject(error));
    return this.get(key) ?? this.set(key, work().catch(forget)).get(key)!;
  }
}
