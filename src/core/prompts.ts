import { readFileSync } from "node:fs";
import type { Exchange } from "./model.js";
import { packagePath } from "./package.js";

/** For a chat model that was never trained for the task: how to put a question, and some that are answered. */
export interface FewShot {
  templates: Record<string, string>;
  examples: Exchange[];
}

const read = (name: string): unknown => JSON.parse(readFileSync(packagePath(`prompts/${name}.json`), "utf8"));

export const readPrompts = (name: "bdmg" | "plain" | "story"): Record<string, string> =>
  read(name) as Record<string, string>;

export const readFewShot = (task: "bdmg" | "frames" | "story"): FewShot => read(`few-shot-${task}`) as FewShot;

/** One pass, so that a value that holds `{object}` stays text. */
export const fill = (template: string, values: Record<string, string>): string =>
  template.replace(/\{(\w+)\}/g, (slot, name: string) => (Object.hasOwn(values, name) ? (values[name] ?? "") : slot));
