export type Attributes = [name: string, value: unknown][];

/** Undefined for null, a list or an object. */
export const scalarText = (value: unknown): string | undefined => {
  if (value instanceof Date) return value.toJSON()?.replace("T00:00:00.000Z", "") ?? "";
  return ["string", "number", "boolean", "bigint"].includes(typeof value) ? String(value) : undefined;
};
