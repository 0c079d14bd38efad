import neo4j, { type Duration, type Point } from "neo4j-driver-lite";
import { isRecord } from "../../../core/parse.js";

const TEMPORAL = [neo4j.isDate, neo4j.isDateTime, neo4j.isLocalDateTime, neo4j.isTime, neo4j.isLocalTime];
const WGS_84 = [4326, 4979];

/** A value as JSON would hold it, with no digit of a large integer lost. */
export function plainValue(value: unknown): unknown {
  if (typeof value === "bigint" || neo4j.isInt(value))
    return Number.isSafeInteger(Number(String(value))) ? Number(String(value)) : String(value);
  if (Array.isArray(value)) return value.map(plainValue);
  // Bytes and vectors, which the reader of property graphs sets aside as a long list of numbers.
  if (ArrayBuffer.isView(value)) return Array.from(value as Int8Array);
  if (!isRecord(value)) return value;
  if (typeof value.asTypedArray === "function") return plainValue(value.asTypedArray());
  // A zone's name follows the offset, which says as much.
  if (TEMPORAL.some((is) => is(value))) return String(value).replace(/\[.*]$/, "");
  if (neo4j.isDuration(value)) return durationInWords(value);
  if (neo4j.isPoint(value)) return coordinatesOf(value);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plainValue(inner)]));
}

function coordinatesOf({ srid, x, y, z }: Point): object {
  if (WGS_84.includes(Number(String(srid)))) return { latitude: y, longitude: x, ...(z != null && { height: z }) };
  return { x, y, ...(z != null && { z }) };
}

function durationInWords(duration: Duration): string {
  const numberOf = (part: unknown) => Number(String(part));
  const months = numberOf(duration.months);
  const seconds = numberOf(duration.seconds) + numberOf(duration.nanoseconds) / 1e9;
  const parts = Object.entries({
    ...{ year: Math.trunc(months / 12), month: months % 12, day: numberOf(duration.days) },
    ...{ hour: Math.trunc(seconds / 3600), minute: Math.trunc(seconds / 60) % 60 },
    second: Number((seconds % 60).toFixed(9)),
  });
  const words = parts.filter(([, count]) => count).map(([unit, count]) => `${count} ${unit}${count === 1 ? "" : "s"}`);
  return words.join(" ") || "0 seconds";
}
