import type { Benchmark } from "./benchmark.js";

export interface PublishedRow {
  system: string;
  bleu: number;
  meteor: number;
  rougeL: number;
}

export const PUBLISHED_SOURCE =
  "Du, Li, Zhang and Zhao, Bi-Directional Multi-Granularity Generation Framework for Knowledge Graph-to-Text " +
  "with Large Language Model (ACL 2024)";

/** Scored by the COCO protocol. Figures for the 2017 test follow other protocols, several points apart from ours. */
const CONSTRAINED_TEST: PublishedRow[] = [
  { system: "JointGT", bleu: 61.01, meteor: 46.32, rougeL: 73.57 },
  { system: "Plan Selection", bleu: 62.12, meteor: 46.78, rougeL: 73.96 },
  { system: "Flan-T5-3B, tuned plainly", bleu: 67.56, meteor: 47.67, rougeL: 78.1 },
  { system: "BDMG-3B", bleu: 68.75, meteor: 48.9, rougeL: 79.58 },
  { system: "BDMG-11B", bleu: 70.65, meteor: 50.3, rougeL: 81.36 },
];

/** Only the rows that were measured on these very entries, by our protocol. */
export function publishedRows({ release, split, entries, entriesInSplit }: Benchmark): PublishedRow[] {
  return release === "v2-constrained" && split === "test" && entries.length === entriesInSplit ? CONSTRAINED_TEST : [];
}
