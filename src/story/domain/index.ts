import { openLlama } from "../../models/llama/index.js";
import { StoredVocabulary, Vocabulary } from "../../models/onnx/vocabulary.js";
import { type LoraManifest, SMALL_REALISER } from "../../core/domain.js";
import type { EngineOptions } from "../../core/engine.js";
import { GraphtellError, messageOf } from "../../core/errors.js";
import type { LanguageModel } from "../../core/model.js";
import { quote } from "../../core/parse.js";
import { readConceptEdges } from "../concepts/conceptnet-file.js";
import { type ConceptGraph, conceptGraph } from "../concepts/concept-graph.js";
import { conceptNetEntries } from "../concepts/conceptnet.js";
import { StoredGraph, unpackEntries } from "../concepts/pmi.js";
import { largeRealiser } from "../realise/large-realiser.js";
import { decoderRealiser } from "../realise/realiser.js";
import { smallRealiser } from "../realise/small-realiser.js";
import { type ConceptNetCopy, findConceptNet, resolveConceptNet } from "../concepts/conceptnet-store.js";
import {
  DEFAULT_DOMAIN,
  isDefaultDomain,
  requireFit,
  type ResolvedDomain,
  resolveDomain,
  shippedDomains,
} from "./folders.js";
import { LARGE_MODEL, readLargeLora } from "./large.js";
import { readJson } from "../../models/store/files.js";
import {
  findModel,
  type PlainLora,
  progressOnStderr,
  type ResolvedModel,
  resolveModel,
} from "../../models/store/index.js";
import { type FewShot, readFewShot } from "../../core/prompts.js";
import { StoryTemplates } from "../realise/prompts.js";
import { ChosenModel, licenseOf, nameOf } from "../../models/chosen.js";
import { LARGE_SMOLLM2 } from "../../models/store/presets.js";
import { digestOf } from "../../core/digest.js";
import { allLicenses } from "../../core/license.js";
import { Once } from "../../core/once.js";
import { spelt } from "../../core/spelling.js";
import type { DomainChoice, Domains, OpenDomain } from "../storyteller.js";

type Models = Pick<OpenDomain, "labeller" | "openRealiser"> & { close(): Promise<unknown> };

/** The user's decoder, in place of a domain's own base. */
interface Guest {
  base: ResolvedModel;
  lora: PlainLora | null;
  /** Null if it is that base, and so takes the domain's trained realiser. */
  fewShot: FewShot | null;
}

/** An untrained model writes longer sentences than a domain's. */
const FEW_SHOT_SENTENCE_TOKENS = 48;
const DEFAULT_REALISER = "large";
const RETRAIN = "Train the domain again.";

/** It learnt only stories, so every other domain keeps its own realiser. */
const wantsLarge = (domain: ResolvedDomain, realiser: EngineOptions["realiser"] = DEFAULT_REALISER): boolean =>
  realiser === "large" && isDefaultDomain(domain);

/** The shipped domains, and the folders that the options name. A request picks one by name, and never names a file. */
export class StoredDomains implements Domains {
  private readonly resolved = new Once<ResolvedDomain>();
  private readonly copies = new Once<ConceptNetCopy>();
  private readonly graphs = new Once<ConceptGraph>();
  private readonly guests = new Once<Guest | null>();
  private readonly models = new Once<Models>();
  private readonly closing = new AbortController();

  constructor(
    private readonly options: EngineOptions,
    private readonly chosen = new ChosenModel(options),
  ) {}

  async open(choice: DomainChoice): Promise<OpenDomain> {
    await this.check();
    const domain = await this.find(choice.domain);
    const { name, base, license } = domain.manifest;
    const kind = choice.conceptGraph ?? "pmi";
    const graph = await this.graphs.of(`${kind} ${domain.folder}`, () => this.readGraph(domain, kind));
    const { labeller, openRealiser } = await this.models.of(domain.folder, () => this.load(domain));
    if (await this.isLarge(domain)) {
      const terms = allLicenses(LARGE_SMOLLM2.license, license);
      const info = { base: LARGE_SMOLLM2.repo, adapter: (await readLargeLora()).name, verifier: null, license: terms };
      return { graph, labeller, openRealiser, info };
    }
    const guest = await this.guest(domain);
    if (!guest?.fewShot) {
      const info = { base: (guest?.base ?? base)?.name ?? SMALL_REALISER, adapter: name, verifier: null, license };
      return { graph, labeller, openRealiser, info };
    }
    // The graph and the labeller are still the domain's.
    return {
      ...{ graph, labeller, openRealiser },
      info: {
        base: guest.base.name,
        adapter: nameOf(guest.lora),
        verifier: null,
        license: allLicenses(licenseOf(guest.base, guest.lora), license),
      },
    };
  }

  async digest(choice: DomainChoice): Promise<string> {
    const domain = await this.find(choice.domain);
    const { base, files, sentenceTokens } = domain.manifest;
    const templates = domain.manifest.base && domain.manifest.templates;
    const graph = choice.conceptGraph === "conceptnet" ? (await this.conceptNet()).sha256 : null;
    const guest = await this.guest(domain);
    const writer = guest ? [guest.base.sha256, guest.lora?.sha256, guest.fewShot] : [];
    const own = digestOf([base?.fingerprint, files, templates, sentenceTokens, graph, ...writer]);
    if (guest || !isDefaultDomain(domain)) return own;
    return `${own}+${(await this.isLarge(domain)) ? (await readLargeLora()).sha256 : "small"}`;
  }

  /** Checks the files that the options name, so that a mistake shows at the start. */
  async check(): Promise<void> {
    await this.named();
    if (this.options.conceptNet !== undefined) await this.conceptNet();
  }

  /** Fetches and converts the realisers' bases, so that later stories need no network. */
  async pull(): Promise<ResolvedModel[]> {
    const bases: ResolvedModel[] = [];
    for (const domain of await this.named()) {
      const { base } = domain.manifest;
      if (await this.isLarge(domain)) bases.push(await this.largeModel());
      else if (base && !(await this.guest(domain))) bases.push(await this.baseOf(domain.folder, base));
    }
    return bases;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.chosen.close();
    await Promise.allSettled([...this.models.values()].map(async (models) => (await models).close()));
    this.models.clear();
  }

  private resolve(given: string): Promise<ResolvedDomain> {
    return this.resolved.of(given, () => resolveDomain(given));
  }

  private async named(): Promise<ResolvedDomain[]> {
    const own = await Promise.all((this.options.domains ?? []).map((given) => this.resolve(given)));
    for (const { manifest, folder } of own) {
      const twin = own.find((other) => other.manifest.name === manifest.name && other.folder !== folder);
      if (!twin) continue;
      const message = `${folder} and ${twin.folder} both hold a domain called ${quote(manifest.name)}. Give one, or change the name in a manifest.json.`;
      throw new GraphtellError("invalid_request", message);
    }
    return own;
  }

  private async find(name = DEFAULT_DOMAIN): Promise<ResolvedDomain> {
    const { domains = [] } = this.options;
    const own = await this.named();
    const found = own[domains.indexOf(name)] ?? own.find(({ manifest }) => manifest.name === name);
    if (found) return found;
    const shipped = await shippedDomains();
    if (shipped.includes(name)) return this.resolve(name);
    const names = new Set([...shipped, ...own.map(({ manifest }) => manifest.name)]);
    throw new GraphtellError(
      "invalid_request",
      `There is no domain ${quote(name)}. Name one of: ${[...names].join(", ")}. ` +
        `To add a folder, start graphtell with ${spelt("domains")}.`,
      { details: { path: "domain" } },
    );
  }

  private conceptNet(): Promise<ConceptNetCopy> {
    return this.copies.of("", () => resolveConceptNet(this.options.conceptNet, readConceptEdges, this.fetching()));
  }

  private async readGraph(
    { paths, manifest }: ResolvedDomain,
    kind: DomainChoice["conceptGraph"],
  ): Promise<ConceptGraph> {
    const own = unpackEntries(await readJson(paths.graph, StoredGraph, "invalid_adapter", RETRAIN));
    if (kind === "pmi") return conceptGraph(own);
    const entries = await conceptNetEntries((await this.conceptNet()).edges(), own);
    if (entries.length > 0) return conceptGraph(entries);
    const message = `No assertion of the ConceptNet file joins two concepts of the domain ${quote(manifest.name)}. Name a fuller file.`;
    throw new GraphtellError("invalid_request", message, { details: { path: "conceptGraph" } });
  }

  private async baseOf(folder: string, wanted: LoraManifest["base"]): Promise<ResolvedModel> {
    const base = await resolveModel(wanted.model, { ...this.fetching(), architecture: "llama" });
    requireFit(folder, wanted, base);
    return base;
  }

  private largeModel(): Promise<ResolvedModel> {
    return resolveModel(LARGE_MODEL, { ...this.fetching(), architecture: "llama" });
  }

  /** The user's own decoder comes first. */
  private async isLarge(domain: ResolvedDomain): Promise<boolean> {
    return wantsLarge(domain, this.options.realiser) && !(await this.guest(domain));
  }

  private async load(domain: ResolvedDomain): Promise<Models> {
    const { openRealiser, close } = await this.loadRealiser(domain);
    try {
      const { openLabeller } = await import("../../models/onnx/index.js");
      const labeller = await openLabeller({ weights: domain.paths.labeller, tokenizer: domain.paths.tokenizer });
      return { labeller, openRealiser, close: () => Promise.all([close(), labeller.close()]) };
    } catch (error) {
      await close();
      throw error;
    }
  }

  private async loadRealiser(domain: ResolvedDomain): Promise<Omit<Models, "labeller">> {
    const { folder, paths, manifest } = domain;
    const guest = await this.guest(domain);
    // A guest's process is shared, and closes with the chosen model.
    const close = async () => {};
    if (guest?.fewShot) {
      const model = await this.chosen.open(guest.lora?.weightsPath ?? null, guest.fewShot.examples);
      const tokens = Math.max(manifest.sentenceTokens, FEW_SHOT_SENTENCE_TOKENS);
      return {
        openRealiser: decoderRealiser(model, new StoryTemplates(guest.fewShot.templates), tokens, "fewShot"),
        close,
      };
    }
    if (!manifest.base) {
      const { openSmallRealiser } = await import("../../models/onnx/small-realiser.js");
      const words = await readJson(paths.vocabulary!, StoredVocabulary, "invalid_adapter", RETRAIN);
      const writer = await openSmallRealiser(paths.realiser, new Vocabulary(words));
      return { openRealiser: smallRealiser(writer, manifest.sentenceTokens), close: () => writer.close() };
    }
    if (await this.isLarge(domain)) {
      const model = await this.start(await this.largeModel(), (await readLargeLora()).path);
      return { openRealiser: largeRealiser(model), close: () => model.close() };
    }
    const tuned = (model: LanguageModel) =>
      decoderRealiser(model, new StoryTemplates(manifest.templates), manifest.sentenceTokens);
    if (guest) return { openRealiser: tuned(await this.chosen.open(paths.realiser)), close };
    const model = await this.start(await this.baseOf(folder, manifest.base), paths.realiser);
    return { openRealiser: tuned(model), close: () => model.close() };
  }

  private start({ path }: ResolvedModel, adapter?: string) {
    this.closing.signal.throwIfAborted();
    const { threads, gpu } = this.options;
    return openLlama({ path, adapter, threads, gpu });
  }

  /** An adapter's folder is for facts alone, and a plain LoRA is part of the model. */
  private guest({ folder, manifest }: ResolvedDomain): Promise<Guest | null> {
    return this.guests.of(folder, async () => {
      const base = await this.chosen.decoder();
      if (!base) return null;
      const [tuning] = await this.chosen.tunings(base);
      const lora = tuning && "sha256" in tuning ? tuning : null;
      const isOwn =
        base.fingerprint === manifest.base?.fingerprint && !base.isAltered && !lora && this.options.adapter !== "none";
      return { base, lora, fewShot: isOwn ? null : readFewShot("story") };
    });
  }

  private fetching() {
    return { onProgress: this.options.onProgress ?? progressOnStderr(), signal: this.closing.signal };
  }
}

export interface StoryDiagnosis {
  /** Those whose files are intact. `ready` says that the realiser's base is in the cache. */
  domains: { name: string; base: string; ready: boolean }[];
  conceptNet: boolean;
  problems: string[];
}

/** Checks the named domains, or else the shipped ones, and the copy of ConceptNet. It changes nothing. */
export async function diagnoseStories(named?: string[], realiser?: EngineOptions["realiser"]): Promise<StoryDiagnosis> {
  const report: StoryDiagnosis = { domains: [], conceptNet: false, problems: [] };
  const note = (error: unknown) => void report.problems.push(messageOf(error));
  const inspect = async (given: string) => {
    const domain = await resolveDomain(given);
    const { name, base } = domain.manifest;
    if (!base) return void report.domains.push({ name, base: SMALL_REALISER, ready: true });
    const isLarge = wantsLarge(domain, realiser);
    const wanted = isLarge ? { model: LARGE_MODEL, name: LARGE_SMOLLM2.repo } : base;
    const cached = await findModel(wanted.model, { architecture: "llama" });
    if (cached && !isLarge) requireFit(domain.folder, base, cached);
    report.domains.push({ name, base: wanted.name, ready: cached !== null });
    const pull = `graphtell pull ${spelt("domains")} ${given}${realiser ? ` ${spelt("realiser")} ${realiser}` : ""}`;
    if (named && !cached) note(`${wanted.name} is not in the cache. \`${pull}\` prepares it.`);
  };
  for (const given of named ?? (await shippedDomains())) await inspect(given).catch(note);
  report.conceptNet = Boolean(await findConceptNet().catch(note));
  await import("../../models/onnx/index.js").catch((error: unknown) =>
    note(`Stories need onnxruntime-node, which does not load (${messageOf(error)}). Install graphtell again.`),
  );
  return report;
}
