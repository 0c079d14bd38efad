import { hash } from "node:crypto";
import { realpath, stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { GraphtellError } from "../../core/errors.js";
import { PINNED, PRESETS, type Snapshot } from "./presets.js";

export interface HubModel {
  kind: "hub";
  repo: string;
  /** As asked for: a commit, a branch or a tag. */
  revision: string;
  /** Known without asking the hub. */
  pinned?: Snapshot;
  /** A GGUF's file name or quantisation. */
  selector?: string;
  /** Names the model's files in the cache. */
  key: string;
}
export type ModelName = HubModel | { kind: "folder"; path: string; key: string } | { kind: "gguf"; path: string };

const HUB_NAME = /^hf:(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*(?:\/\w[\w.-]*)*))?(?::(\w[\w.+-]*(?:\/\w[\w.+-]*)*))?$/;
const FORMS = `Give a preset (${[...PRESETS.keys()].join(", ")}), a GGUF file, a model folder, hf:owner/name[@revision][:quantisation] or a server's http(s) URL.`;

export async function parseModelName(name: string): Promise<ModelName> {
  const preset = PRESETS.get(name);
  if (preset) return hubModel(preset.repo, preset.revision);
  const [, repo, revision, selector] = HUB_NAME.exec(name) ?? [];
  if (repo) return hubModel(repo, revision, selector);

  const found = await stat(name).catch(() => null);
  if (found?.isFile()) return { kind: "gguf", path: resolve(name) };
  if (!found?.isDirectory())
    throw new GraphtellError("invalid_request", `There is no model ${JSON.stringify(name)}. ${FORMS}`);
  const path = await realpath(name);
  const safeName = basename(path).replace(/[^\w.-]/g, "_");
  return { kind: "folder", path, key: `${safeName.slice(0, 64)}@${hash("sha256", path).slice(0, 12)}` };
}

function hubModel(repo: string, asked: string | undefined, selector?: string): HubModel {
  const pinned = PINNED.find((preset) => preset.repo === repo && preset.revision === (asked ?? preset.revision));
  const revision = pinned?.revision ?? asked ?? "main";
  const key = `${repo}@${revision}${selector ? `+${selector.toLowerCase()}` : ""}`.replaceAll("/", "--");
  return { kind: "hub", repo, revision, pinned, selector, key };
}
