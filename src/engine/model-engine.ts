import { relationIn } from "../facts/bdmg/relation.js";
import { Writer } from "../facts/bdmg/writer.js";
import { Describer } from "../facts/repair.js";
import type { AdapterManifest } from "../core/adapter.js";
import type { CallOptions, Engine, Storyteller } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import type { Fact, HouseStyle } from "../facts/fact.js";
import { Metered } from "../models/metered.js";
import type { EntailmentModel, LanguageModel, Usage } from "../core/model.js";
import { parseRequest, quote } from "../core/parse.js";
import {
  Facts,
  KgToTextRequest,
  type Frames,
  VerifyRequest,
  type KgToTextEvent,
  type KgToTextResult,
  type Verdict,
  type Warning,
} from "../core/schemas.js";
import { FewShotPrompts } from "../facts/bdmg/few-shot.js";
import { Templates, type WritingPrompts } from "../facts/bdmg/prompts.js";
import { readPrompts } from "../core/prompts.js";
import type { Models } from "../facts/draft/choose.js";
import { Drafter, type Reuse } from "../facts/draft/index.js";
import { Shapes } from "../facts/draft/shapes.js";
import { FreeTeller } from "../facts/free.js";
import { Judge, Verifier } from "../facts/verify/index.js";
import { Calls, resultOf } from "../core/calls.js";
import { narrate } from "../facts/narrate.js";
import { verdictOnOwn, verdictOnReview } from "../facts/verdict.js";
import { Glossary } from "../facts/wording/glossary.js";
import { asFrame, listFrames } from "../facts/wording/listing.js";
import { prepare } from "../facts/prepare.js";

/** The default mode is for the best text, and `direct` for speed. A few-shot model has 1, since it is large or paid for. */
const DEFAULT_BEAMS = { bdmg: 4, direct: 1 };

/** A model with one adapter, or none. */
export interface Voice {
  model: LanguageModel;
  info: Engine["model"];
  /** Null without an adapter. */
  manifest: Pick<AdapterManifest, "templates" | "verifier" | "drafts"> | null;
  /** The templates of a chat model that has no prompts of its own. */
  fewShot?: Record<string, string>;
  /** `info` without the checker. */
  unchecked?: Engine["model"];
}

type Ready = Voice & { prompts: WritingPrompts; hasDrafts: boolean; shapes?: Shapes };

/** The default voice, and those that a request may name. */
export interface Loaded extends Voice {
  others?: Voice[];
  /** Without one, only the exact checks run. */
  checker?: EntailmentModel;
  /** The house style of the adapter that was named as the verifier. */
  style?: HouseStyle;
  /** Whether records are filled in from shapes. */
  shapes?: boolean;
  close(): Promise<void>;
}

const PLAIN_CHECKS_ONLY: Warning = {
  code: "plain_checks_only",
  message: "Without the entailment model, only names, numbers, dates and units are checked, not how they are related.",
};

/** Throws what the engine would for a request that no model could serve. */
export function checkRequest(request: KgToTextRequest | VerifyRequest): void {
  prepare("text" in request ? parseRequest(VerifyRequest, request) : parseWriting(request));
}

/** The same for the fields that many requests are to share. */
export function checkSettings(settings: Omit<KgToTextRequest, "triples">): void {
  new Glossary(parseWriting({ ...settings, triples: [] }).glossary ?? {});
}

function parseWriting(request: KgToTextRequest): KgToTextRequest {
  const parsed = parseRequest(KgToTextRequest, request);
  if (parsed.strict && parsed.check === false) {
    throw new GraphtellError(
      "invalid_request",
      "strict needs the checks that check: false turns off. Drop one of the two.",
    );
  }
  return parsed;
}

/** The engine over any loaded model. */
export class ModelEngine implements Engine {
  readonly model: Engine["model"];
  readonly adapters: readonly string[];
  private readonly voices: Map<string, Ready>;

  private readonly calls = new Calls();
  private closing?: Promise<void>;

  constructor(
    private readonly loaded: Loaded,
    private readonly stories: Storyteller,
  ) {
    this.model = loaded.info;
    const voices = [loaded, ...(loaded.others ?? [])].map((voice): Ready => {
      // A house style is in the model's own words.
      const hasDrafts = voice.manifest?.drafts === true && Object.keys(loaded.style ?? {}).length === 0;
      return { ...voice, prompts: promptsOf(voice), hasDrafts, shapes: loaded.shapes ? new Shapes() : undefined };
    });
    this.voices = new Map(voices.map((voice) => [voice.info.adapter ?? "none", voice]));
    this.adapters = [...this.voices.keys()];
  }

  kgToText(request: KgToTextRequest, options?: CallOptions): Promise<KgToTextResult> {
    return resultOf<KgToTextResult>(this.streamKgToText(request, options));
  }

  async *streamKgToText(given: KgToTextRequest, options?: CallOptions): AsyncGenerator<KgToTextEvent, void> {
    const started = performance.now();
    const request = parseWriting(given);
    const voice = this.voice(request.adapter);
    const { prompts } = voice;
    const { mode = prompts.canPlan ? "bdmg" : "direct", check = true, strict = false } = request;
    const model = check ? voice.info : { ...(voice.unchecked ?? voice.info), verifier: null };
    const warnings = check ? this.warnings() : [];
    const canRun = mode === "direct" || prompts.canPlan;
    if (!canRun)
      warnings.push({
        code: "direct_mode",
        message: "Mode bdmg needs an adapter, so the text was written in mode direct.",
      });
    const graph = prepare(request);

    const { signal, end } = this.calls.begin(options);
    try {
      const spent: (() => Usage)[] = [];
      const modelsFor = (until: AbortSignal): Models => {
        const writing = new Metered(voice.model, until);
        const { judge, checks } = this.checksFor(voice, until);
        spent.push(() => ({ ...writing.usage, promptTokens: writing.usage.promptTokens + (judge?.tokens ?? 0) }));
        return { writer: new Writer(writing, prompts), verifier: check ? checks : undefined };
      };
      const shared: Reuse["shared"] = async (work) => {
        const call = this.calls.begin();
        return work(modelsFor(call.signal)).finally(call.end);
      };
      const models = modelsFor(signal);
      const running = canRun ? mode : "direct";
      const teller =
        voice.hasDrafts && running === "bdmg" && !request.free
          ? new Drafter(graph, models, voice.shapes && { shapes: voice.shapes, shared, signal })
          : new FreeTeller(graph.facts, new Describer(models.writer, models.verifier));
      const beams = request.beams ?? (voice.fewShot ? 1 : DEFAULT_BEAMS[running]);
      const sentences = narrate(
        graph,
        teller,
        { mode: running, beams, strict, about: request.about },
        () => this.calls.count,
      );
      let next = await sentences.next();
      for (; !next.done; next = await sentences.next()) {
        yield { event: "sentence", data: next.value };
        signal.throwIfAborted();
      }

      const usage = {
        promptTokens: spent.reduce((sum, each) => sum + each().promptTokens, 0),
        generatedTokens: spent.reduce((sum, each) => sum + each().generatedTokens, 0),
        milliseconds: Math.round(performance.now() - started),
      };
      const verdict = verdictOnOwn(graph, next.value.confidence, warnings);
      const info = { base: model.base, adapter: model.adapter, verifier: model.verifier, license: model.license };
      yield {
        event: "done",
        data: { text: next.value.text, sentences: next.value.sentences, ...verdict, model: info, usage },
      };
    } finally {
      end();
    }
  }

  async verify(given: VerifyRequest, options?: CallOptions): Promise<Verdict> {
    const request = parseRequest(VerifyRequest, given);
    const graph = prepare(request);
    const { signal, end } = this.calls.begin(options);
    try {
      const voice = this.voice();
      const { prompts } = voice;
      const { text, coverage = "all" } = request;
      const backwards =
        prompts instanceof Templates && prompts.canNameRelations
          ? (premise: string, fact: Fact) => relationIn(new Metered(voice.model, signal), prompts, premise, fact)
          : undefined;
      const { checks } = this.checksFor(voice, signal);
      const review = await checks.review(graph.facts, text, { coverage, signal, relationIn: backwards });
      return verdictOnReview(graph, text, review, this.warnings());
    } finally {
      end();
    }
  }

  async glossary(request: Facts, options?: CallOptions): Promise<Frames> {
    this.calls.begin(options).end();
    return { predicates: listFrames(parseRequest(Facts, request)).lines.map(asFrame) };
  }

  readonly story: Engine["story"] = (request, options) => this.stories.story(request, options);
  readonly streamStory: Engine["streamStory"] = (request, options) => this.stories.streamStory(request, options);
  readonly storyDigest: Engine["storyDigest"] = (request) => this.stories.storyDigest(request);

  close(): Promise<void> {
    this.calls.close();
    return (this.closing ??= this.stories.close().finally(() => this.loaded.close()));
  }

  private checksFor({ manifest }: Voice, signal: AbortSignal): { judge?: Judge; checks: Verifier } {
    const { checker, style } = this.loaded;
    const judge = checker && new Judge(checker, signal);
    return { judge, checks: new Verifier(judge, { ...style, ...manifest?.verifier?.style }) };
  }

  private warnings(): Warning[] {
    return this.loaded.checker ? [] : [PLAIN_CHECKS_ONLY];
  }

  private voice(name = this.model.adapter ?? "none"): Ready {
    const voice = this.voices.get(name);
    if (voice) return voice;
    const names = this.adapters.map(quote).join(", ");
    const message = `The engine was started with the ${this.voices.size > 1 ? "adapters" : "adapter"} ${names}, not ${quote(name)}. Name one that it has, or leave adapter out.`;
    throw new GraphtellError("invalid_request", message, { details: { path: "adapter" } });
  }
}

const promptsOf = ({ fewShot, manifest }: Voice): WritingPrompts =>
  fewShot ? new FewShotPrompts(fewShot) : new Templates(manifest?.templates ?? readPrompts("plain"));
