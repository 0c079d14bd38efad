import { statSync } from "node:fs";
import { release } from "node:os";
import { digestOf } from "../../core/digest.js";

/**
 * Changes when the driver of a started device does. ggml tells no driver's version, but the driver is among the
 * process's libraries, as is ggml itself. Metal's has no file, and comes with the system's release.
 */
export function driverStamp(): string {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  return digestOf([release(), sharedObjects.toSorted().map(fileStamp)]);
}

/** Changes when the file does, and takes no time to read. */
export function fileStamp(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false });
  return `${path} ${file?.size} ${file?.mtimeMs}`;
}
