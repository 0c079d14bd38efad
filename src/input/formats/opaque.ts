const OPAQUE = [
  /^[a-z]?[_-]?\d[\d_:.-]*$/i, // Q42, e1
  /^[a-z]{1,12}[_:-]?\d{5,}[\dx-]*$/i, // sh85076502, GO_0008150
  /^(concept|node|entity|genid|id)[_-]?\d+$/i,
  /^(?=.*\d)([\da-f:-]{16,}|[a-z]{1,8}[_-][\da-f]{8,})$/i, // a UUID or a hash
  /^\/?[mg][./][01]\w+$/, // Freebase
  /^\w+:[PQ]\d+$/,
];

/** Whether a key or a local name is a code that says nothing to a reader. */
export const looksOpaque = (local: string): boolean => OPAQUE.some((pattern) => pattern.test(local));
