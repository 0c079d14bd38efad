import { copyFile, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { DomainManifest } from "../../../core/domain.js";
import { joinLicenses } from "../../../core/license.js";
import { spelt } from "../../../core/spelling.js";
import { hashFile } from "../../../models/store/files.js";
import { writeJson } from "../../../system/json.js";
import { writeWhole } from "../../../system/whole-file.js";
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

type File = DomainManifest["files"]["graph"];
/** Writes a file of the domain, and gives its entry in the manifest. */
export type Place = (file: string, write: (path: string) => Promise<unknown>) => Promise<File>;

type PartsOf<Manifest> = Manifest extends DomainManifest
  ? Omit<Manifest, "name" | "task" | "license" | "training" | "files"> & {
      files: Omit<Manifest["files"], "graph" | "labeller" | "tokenizer">;
    }
  : never;
/** The realiser's share of a manifest. */
export type RealiserParts = PartsOf<DomainManifest>;

export interface DomainParts {
  run: string;
  out: string;
  license: string | null;
  encoder: { name: string; tokenizer: string };
  packRealiser(place: Place): Promise<RealiserParts>;
  data: string[];
  texts: number;
  /** The domain whose realiser was trained on. */
  parent?: DomainManifest;
  /** Whether that realiser was left untrained. */
  keepsRealiser: boolean;
}

/** Turns a finished run into a domain's folder. The manifest goes last, since it holds the others' hashes. */
export async function packageDomain(parts: DomainParts): Promise<DomainManifest> {
  const { run, out, encoder, parent } = parts;
  const place: Place = async (file, write) => {
    await write(join(out, file));
    return { file, sha256: await hashFile(join(out, file)) };
  };
  const realiser = await parts.packRealiser(place);
  const files = {
    graph: await place("graph.json", (path) => copyFile(join(run, RUN.graph), path)),
    labeller: await place(LABELLER_WEIGHTS, (path) => copyFile(join(run, RUN.labeller, LABELLER_WEIGHTS), path)),
    tokenizer: await place("tokenizer.json", (path) => copyFile(encoder.tokenizer, path)),
    ...realiser.files,
  };
  const scores = JSON.parse(await readFile(join(run, RUN.scores), "utf8"));
  const inherited = parent?.training.realiser;
  const manifest = DomainManifest.parse({
    ...realiser,
    name: basename(resolve(out)),
    task: "story",
    license: joinLicenses([parent?.license, parts.license]),
    files,
    training: {
      data: [...new Set([...(parent?.training.data ?? []), ...parts.data])],
      texts: parts.texts,
      labeller: { base: encoder.name, ...(await readEffort(join(run, RUN.labeller))), scores },
      realiser: parts.keepsRealiser ? inherited : await readEffort(join(run, RUN.realiser), inherited),
    },
  });
  await writeWhole(join(out, "README.md"), domainCard(manifest));
  await writeJson(join(out, "manifest.json"), manifest);
  return manifest;
}

function domainCard({ name, base, license, training }: DomainManifest): string {
  const { data, texts, labeller, realiser } = training;
  const counted = (count: number) => count.toLocaleString("en");
  const effort = ({ examples, minutes }: typeof realiser) =>
    `${counted(examples)} examples in ${counted(minutes)} minutes`;
  const kind = base ? `a LoRA for \`${base.model}\`` : "a small Transformer";
  const lines = [
    `# ${name}`,
    "",
    `A domain in which graphtell writes texts along concept paths. Give this folder to \`${spelt("domains")}\`.`,
    "",
    `- **Data:** ${data.join("; ")}`,
    `- **Graph:** from ${counted(texts)} texts`,
    `- **Labeller:** ${labeller.base}, tuned on ${effort(labeller)}`,
    `- **Realiser:** ${kind}, trained on ${effort(realiser)}`,
    `- **Licence:** ${license ?? "none stated. The terms of its data apply."}`,
  ];
  return `${lines.join("\n")}\n`;
}
