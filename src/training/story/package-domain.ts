import { copyFile, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { writeGguf } from "../../backends/ggml/gguf-writer.js";
import type { DomainManifest } from "../../core/domain.js";
import { hashFile } from "../../store/files.js";
import { convertAdapter } from "../../store/index.js";
import { asJson, writeWhole } from "../run-folder.js";
import { readEffort } from "../trainer-process.js";

/** The names of a run's parts, within its folder. */
export const RUN = {
  graph: "graph.json",
  labeller: "labeller",
  realiser: "realiser",
  start: "start",
  scores: "scores.json",
} as const;
export const LABELLER_WEIGHTS = "labeller.onnx";

export interface DomainParts extends Pick<DomainManifest, "base" | "templates" | "sentenceTokens" | "license"> {
  run: string;
  out: string;
  /** The folder of the base's original weights. */
  source: string;
  encoder: { name: string; tokenizer: string };
  data: string[];
  texts: number;
  /** The domain whose realiser was trained on. */
  parent?: DomainManifest;
}

/** Turns a finished run into a folder for `--domain`. The manifest goes last, since it holds the others' hashes. */
export async function packageDomain(parts: DomainParts): Promise<DomainManifest> {
  const { run, out, encoder, base, templates, sentenceTokens, parent } = parts;
  const placed = async (file: string, write: (path: string) => Promise<unknown>) => {
    await write(join(out, file));
    return { file, sha256: await hashFile(join(out, file)) };
  };
  const files = {
    graph: await placed("graph.json", (path) => copyFile(join(run, RUN.graph), path)),
    labeller: await placed(LABELLER_WEIGHTS, (path) => copyFile(join(run, RUN.labeller, LABELLER_WEIGHTS), path)),
    tokenizer: await placed("tokenizer.json", (path) => copyFile(encoder.tokenizer, path)),
    realiser: await placed("realiser.gguf", (path) =>
      convertAdapter(join(run, RUN.realiser, "peft"), path, writeGguf, 1, parts.source),
    ),
  };
  const scores = JSON.parse(await readFile(join(run, RUN.scores), "utf8"));
  const licences = new Set([parent?.license, parts.license].flatMap((license) => license?.split(" AND ") ?? []));
  const manifest: DomainManifest = {
    format: 1,
    name: basename(resolve(out)),
    task: "story",
    license: [...licences].join(" AND ") || null,
    base,
    files,
    templates,
    sentenceTokens,
    training: {
      data: [...new Set([...(parent?.training.data ?? []), ...parts.data])],
      texts: parts.texts,
      labeller: { base: encoder.name, ...(await readEffort(join(run, RUN.labeller))), scores },
      realiser: await readEffort(join(run, RUN.realiser), parent?.training.realiser),
    },
  };
  await writeWhole(join(out, "README.md"), domainCard(manifest));
  await writeWhole(join(out, "manifest.json"), asJson(manifest));
  return manifest;
}

function domainCard({ name, base, license, training }: DomainManifest): string {
  const { data, texts, labeller, realiser } = training;
  const counted = (count: number) => count.toLocaleString("en");
  const effort = ({ examples, minutes }: typeof realiser) =>
    `${counted(examples)} examples in ${counted(minutes)} minutes`;
  const lines = [
    `# ${name}`,
    "",
    "A domain in which graphtell writes texts along concept paths. Give this folder to `--domain`.",
    "",
    `- **Data:** ${data.join("; ")}`,
    `- **Graph:** from ${counted(texts)} texts`,
    `- **Labeller:** ${labeller.base}, tuned on ${effort(labeller)}`,
    `- **Realiser:** a LoRA for \`${base.model}\`, trained on ${effort(realiser)}`,
    `- **Licence:** ${license ?? "none stated. The terms of its data apply."}`,
  ];
  return `${lines.join("\n")}\n`;
}
