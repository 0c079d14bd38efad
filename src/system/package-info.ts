import { readFileSync } from "node:fs";
import { packagePath } from "../core/package.js";

export const packageInfo = (): Record<"name" | "version" | "description", string> =>
  JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
