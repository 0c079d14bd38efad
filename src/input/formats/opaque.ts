const OPAQUE = [
  /^[a-z]?[_-]?\d[\d_:.-]*$/i, // Q42, e1
  /^[a-z]{1,12}[_:-]?\d{5,}[\dx-]*$/i, // sh85076502, GO_0008150
  /^(concept|node|entity|genid|id)[_-]?\d+$/i,
  /^(?=.*\d)([\da-f:-]{16,}|[a-z]{1,8}[_-][\da-f]{8,})$/i, // a UUID or a hash
  /^\/?[mg][./][01]\w+$/, // Freebase
  /^\w+:[PQ]\d+$/,
];

/** A standard's number is its name. */
const STANDARD =
  /^(ISO|IEC|IEEE|EN|DIN|BS|ANSI|ASTM|JIS|GOST|GB|NF|UNE|SAE|ITU|NIST|RFC|IATF|OHSAS)[_ -]?[1-9]\d{0,5}([_:-]\d+)*$/;

/** Whether a key or a local name is a code that says nothing to a reader. */
export const looksOpaque = (local: string): boolean =>
  OPAQUE.some((pattern) => pattern.test(local)) && !STANDARD.test(local);
