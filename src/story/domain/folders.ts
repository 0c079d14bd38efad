import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { z } from "zod";
import { DomainManifest, LATEST_DOMAIN_FORMAT, type LoraManifest } from "../../core/domain.js";
import { GraphtellError } from "../../core/errors.js";
import { packagePath } from "../../core/package.js";
import { quote } from "../../core/parse.js";
import { hashFile, readJson } from "../../models/store/files.js";
import type { ResolvedModel } from "../../models/store/resolved.js";

export const DEFAULT_DOMAIN = "story";
const MANIFEST = "manifest.json";
const ADVICE = "Give the whole folder that `graphtell train story` wrote, unchanged.";

export interface ResolvedDomain {
  folder: string;
  manifest: DomainManifest;
  paths: Record<keyof DomainManifest["files"], string> & { vocabulary?: string };
}

export async function shippedDomains(): Promise<string[]> {
  const names = await readdir(packagePath("domains")).catch(() => []);
  return names.filter((name) => existsSync(packagePath(`domains/${name}/${MANIFEST}`)));
}

export const isDefaultDomain = ({ folder }: ResolvedDomain): boolean =>
  folder === packagePath(`domains/${DEFAULT_DOMAIN}`);

/** How `--domain` must name a folder, since a bare name means a shipped domain first. */
export const asDomainName = async (folder: string): Promise<string> =>
  (await shippedDomains()).includes(folder) ? `./${folder}` : folder;

/** `name` is a shipped domain or a folder. Every file is checked against the manifest. */
export async function resolveDomain(name: string): Promise<ResolvedDomain> {
  const shipped = await shippedDomains();
  const folder = shipped.includes(name) ? packagePath(`domains/${name}`) : resolve(name);
  if (!existsSync(folder)) {
    const message = `There is no domain ${quote(name)}. Give a domain's folder, or one of: ${shipped.join(", ")}.`;
    throw new GraphtellError("invalid_request", message);
  }
  const manifest = await readManifest(folder);
  const checked = async ({ file, sha256 }: DomainManifest["files"]["graph"]) => {
    const path = join(folder, file);
    if ((await hashFile(path).catch(() => null)) === sha256) return path;
    throw new GraphtellError("invalid_adapter", `${path} is missing, or its SHA-256 is not the manifest's. ${ADVICE}`);
  };
  const { graph, labeller, tokenizer, realiser } = manifest.files;
  const paths = {
    graph: await checked(graph),
    labeller: await checked(labeller),
    tokenizer: await checked(tokenizer),
    realiser: await checked(realiser),
    vocabulary: manifest.format === 2 ? await checked(manifest.files.vocabulary) : undefined,
  };
  return { folder, manifest, paths };
}

async function readManifest(folder: string): Promise<DomainManifest> {
  const path = join(folder, MANIFEST);
  const Heading = z.object({ format: z.int(), task: z.literal("story") });
  const { format } = await readJson(path, Heading, "invalid_adapter", ADVICE);
  if (format <= LATEST_DOMAIN_FORMAT) return readJson(path, DomainManifest, "invalid_adapter", ADVICE);
  const message = `The domain in ${folder} has format ${format}, and this graphtell reads up to ${LATEST_DOMAIN_FORMAT}. Upgrade graphtell.`;
  throw new GraphtellError("invalid_adapter", message);
}

export function requireFit(folder: string, base: LoraManifest["base"], model: ResolvedModel): void {
  if (base.fingerprint === model.fingerprint) return;
  const message = `The realiser in ${folder} was made for other weights than ${model.name} has. Use ${base.model} as it was then.`;
  throw new GraphtellError("invalid_adapter", message);
}
