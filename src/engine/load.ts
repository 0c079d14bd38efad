import { openT5 } from "../models/t5/index.js";
import type { EngineOptions } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { quote } from "../core/parse.js";
import {
  progressOnStderr,
  resolveAdapter,
  resolveMerged,
  resolveModel,
  type ResolvedAdapter,
  type ResolvedModel,
} from "../models/store/index.js";
import { readFewShot } from "../core/prompts.js";
import { isEnglishWord } from "../core/language/nlp.js";
import { type ChosenModel, nameOf, type Tuning } from "../models/chosen.js";
import { checkedBy, describeModel, digestOf, manifestOf } from "./describe.js";
import type { Loaded, Voice } from "./model-engine.js";
import { releasedDigest } from "./released-digest.js";
import { withWholeReplies } from "../models/whole-replies.js";

interface Resolved {
  base: ResolvedModel;
  tunings: Tuning[];
  /** The base and its only adapter as one file, if there is one. */
  merged: string | null;
}

/** The adapter of the default model that checks a decoder. Null for the plain checks alone. */
export async function resolveVerifier(
  { verifier }: EngineOptions,
  writer: ResolvedModel,
  findDefault: () => Promise<ResolvedModel | null>,
): Promise<{ base: ResolvedModel; adapter: ResolvedAdapter } | null> {
  if (writer.architecture === "t5" && verifier !== undefined) {
    const message = "--verifier is for a decoder or a server, and Flan-T5 checks with its own adapter. Leave it out.";
    throw new GraphtellError("invalid_request", message);
  }
  if (writer.architecture === "t5" || verifier === "none") return null;
  const base = await findDefault();
  const adapter = await resolveAdapter(verifier, base);
  if (adapter && !adapter.manifest.verifier) {
    const message = `The adapter ${quote(adapter.manifest.name)} was not trained to verify. Give another as --verifier, or none.`;
    throw new GraphtellError("invalid_adapter", message);
  }
  return base && adapter && { base, adapter };
}

async function resolve(options: EngineOptions, chosen: ChosenModel): Promise<Resolved & { checker: Resolved | null }> {
  const onProgress = options.onProgress ?? progressOnStderr();
  const merging = async (base: ResolvedModel, tunings: Tuning[]): Promise<Resolved> => {
    const [only, ...others] = tunings;
    const canMerge = only && "manifest" in only && others.length === 0;
    return { base, tunings, merged: canMerge ? await resolveMerged(base, only, { onProgress }) : null };
  };
  const base = await chosen.base();
  const tunings = await chosen.tunings(base);
  const verifier = await resolveVerifier(options, base, () => resolveModel("base", { onProgress }));
  return { ...(await merging(base, tunings)), checker: verifier && (await merging(verifier.base, [verifier.adapter])) };
}

/** It takes over `chosen`, and closes it on a failure too. */
export async function load(options: EngineOptions, chosen: ChosenModel): Promise<Loaded> {
  const opened: { close(): Promise<void> }[] = [chosen];
  const close = async () => void (await Promise.all(opened.map((each) => each.close())));

  async function t5Voices({ base, tunings, merged }: Resolved): Promise<Voice[]> {
    const opening = openT5({ path: merged ?? base.path, threads: options.threads, gpu: options.gpu });
    // While the other process reads the weights.
    setImmediate(() => isEnglishWord(""));
    const t5 = await opening;
    opened.push(t5);
    const voiceOf = async (tuning: Tuning): Promise<Voice> => {
      const model = await t5.withAdapter(tuning && !merged ? tuning.weightsPath : null);
      const manifest = manifestOf(tuning);
      const gain = manifest?.verifier?.gain ?? 1;
      // Merged weights already hold the LoRA once.
      const verifying =
        tuning && gain !== 1 ? await t5.withAdapter(tuning.weightsPath, undefined, merged ? gain - 1 : gain) : model;
      return { model, verifying, manifest, info: describeModel(base, tuning) };
    };
    return Promise.all(tunings.map(voiceOf));
  }

  async function decoderVoices({ base, tunings }: Resolved, verifier: Resolved | null): Promise<Voice[]> {
    const voices = await Promise.all(tunings.map((tuning) => decoderVoice(chosen, base, tuning)));
    const [checker] = verifier ? await t5Voices(verifier) : [];
    if (!checker) return voices;
    return voices.map(({ info, ...voice }) => ({
      ...voice,
      checker,
      unchecked: info,
      info: checkedBy(info, checker.info),
    }));
  }

  try {
    const { checker, ...writer } = await resolve(options, chosen);
    const voices = await (writer.base.architecture === "t5" ? t5Voices(writer) : decoderVoices(writer, checker));
    const [first, ...others] = voices as [Voice, ...Voice[]];
    // A request may pick any of them, so work is resumed only under them all.
    const digest = others.length > 0 ? digestOf(voices.map(({ info }) => info.digest)) : first.info.digest;
    const released = releasedDigest(writer.base, writer.tunings, options.verifier);
    return { ...first, info: { ...first.info, digest, releasedDigest: released }, others, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** An adapter's folder brings the prompts that it was trained on. Without one, examples must teach the task. */
async function decoderVoice(chosen: ChosenModel, base: ResolvedModel, tuning: Tuning): Promise<Voice> {
  const [manifest, info] = [manifestOf(tuning), describeModel(base, tuning)];
  const fewShot = manifest ? undefined : readFewShot("bdmg");
  const model = withWholeReplies(await chosen.open(tuning?.weightsPath ?? null, fewShot?.examples));
  // It does not mark its own work, whatever it was trained for.
  return { model, manifest: manifest && { ...manifest, verifier: null }, fewShot: fewShot?.templates, info };
}

export interface Pulled {
  model: string;
  /** A file, or a server's URL. */
  path: string;
  adapter: string | null;
  /** The other model that checks a decoder's texts. */
  verifier?: { model: string; path: string; adapter: string | null };
}

/** Fetches and converts the model now, and any that checks it, so that later runs need no network. */
export async function pullModel(options: EngineOptions, chosen: ChosenModel): Promise<Pulled> {
  const { checker, ...writer } = await resolve(options, chosen);
  const summary = ({ base, tunings }: Resolved) => ({
    model: base.name,
    path: base.path,
    adapter: nameOf(tunings[0]!),
  });
  return { ...summary(writer), ...(checker && { verifier: summary(checker) }) };
}
