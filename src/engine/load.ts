import { openT5 } from "../models/t5/index.js";
import { digestOf } from "../core/digest.js";
import type { EngineOptions } from "../core/engine.js";
import type { HouseStyle } from "../facts/fact.js";
import { openDeberta } from "../models/deberta/index.js";
import { resolveChecker } from "../models/store/checker.js";
import { progressOnStderr, resolveAdapter, resolveMerged, type ResolvedModel } from "../models/store/index.js";
import { readFewShot } from "../core/prompts.js";
import { isEnglishWord } from "../core/language/nlp.js";
import { type ChosenModel, nameOf, type Tuning } from "../models/chosen.js";
import { checkedBy, describeModel, manifestOf } from "./describe.js";
import type { Loaded, Voice } from "./model-engine.js";
import { releasedDigest } from "./released-digest.js";
import { withWholeReplies } from "../models/whole-replies.js";

interface Resolved {
  base: ResolvedModel;
  tunings: Tuning[];
  /** The base and its only adapter as one file, if there is one. */
  merged: string | null;
}

/** Whether the entailment model checks, and the house style of the adapter that `verifier` names, if any. */
export async function resolveVerifier({ verifier }: EngineOptions): Promise<{ style?: HouseStyle } | null> {
  if (verifier === "none") return null;
  return verifier === undefined ? {} : { style: (await resolveAdapter(verifier, null))?.manifest.verifier?.style };
}

async function resolve(options: EngineOptions, chosen: ChosenModel) {
  const onProgress = options.onProgress ?? progressOnStderr();
  const verifier = await resolveVerifier(options);
  const base = await chosen.base();
  const tunings = await chosen.tunings(base);
  const [only, ...others] = tunings;
  const canMerge = only && "manifest" in only && others.length === 0;
  const writer: Resolved = { base, tunings, merged: canMerge ? await resolveMerged(base, only, { onProgress }) : null };
  return { writer, checker: verifier && { ...verifier, ...(await resolveChecker({ onProgress })) } };
}

/** It takes over `chosen`, and closes it on a failure too. */
export async function load(options: EngineOptions, chosen: ChosenModel): Promise<Loaded> {
  const opened: { close(): Promise<void> }[] = [chosen];
  const close = async () => void (await Promise.all(opened.map((each) => each.close())));

  async function t5Voices({ base, tunings, merged }: Resolved): Promise<Voice[]> {
    const opening = openT5({ path: merged ?? base.path, threads: options.threads, gpu: options.gpu });
    // While the other process reads the weights.
    setImmediate(() => isEnglishWord(""));
    opened.push({
      close: () =>
        opening.then(
          (model) => model.close(),
          () => {},
        ),
    });
    const t5 = await opening;
    const voiceOf = async (tuning: Tuning): Promise<Voice> => {
      const model = await t5.withAdapter(tuning && !merged ? tuning.weightsPath : null);
      return { model, manifest: manifestOf(tuning), info: describeModel(base, tuning) };
    };
    return Promise.all(tunings.map(voiceOf));
  }

  try {
    const { writer, checker } = await resolve(options, chosen);
    const { base, tunings } = writer;
    const { threads, gpu } = options;
    const checking = checker ? openDeberta({ path: checker.path, threads, gpu }) : undefined;
    if (checking)
      opened.push({
        close: () =>
          checking.then(
            (model) => model.close(),
            () => {},
          ),
      });
    const [writers, entailment] = await Promise.all([
      base.architecture === "t5"
        ? t5Voices(writer)
        : Promise.all(tunings.map((each) => decoderVoice(chosen, base, each))),
      checking,
    ]);
    const voices = writers.map((voice) =>
      checker
        ? { ...voice, unchecked: voice.info, info: checkedBy(voice.info, checker.manifest, checker.style) }
        : voice,
    );
    const [first, ...others] = voices as [Voice, ...Voice[]];
    // A request may pick any of them, so work is resumed only under them all.
    const { shapes = false } = options;
    const digest = digestOf([...voices.map(({ info }) => info.digest), shapes]);
    const info = { ...first.info, digest, releasedDigest: releasedDigest(base, tunings, options) };
    return { ...first, info, others, checker: entailment, style: checker?.style, shapes, close };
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
  return { model, manifest, fewShot: fewShot?.templates, info };
}

export interface Pulled {
  model: string;
  /** A file, or a server's URL. */
  path: string;
  adapter: string | null;
  /** The entailment model, which checks texts. */
  verifier?: { model: string; path: string; adapter: string | null };
}

/** Fetches and converts the model now, and any that checks it, so that later runs need no network. */
export async function pullModel(options: EngineOptions, chosen: ChosenModel): Promise<Pulled> {
  const { writer, checker } = await resolve(options, chosen);
  return {
    model: writer.base.name,
    path: writer.base.path,
    adapter: nameOf(writer.tunings[0]!),
    ...(checker && { verifier: { model: checker.base.name, path: checker.path, adapter: checker.manifest.name } }),
  };
}
