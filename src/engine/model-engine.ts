import { Describer, Writer } from "../bdmg/index.js";
import type { AdapterManifest } from "../core/adapter.js";
import type { CallOptions, Engine, Storyteller } from "../core/engine.js";
import { GraphtellError } from "../core/errors.js";
import { relationWords, valuesOf } from "../core/fact.js";
import { Metered } from "../core/metered.js";
import type { LanguageModel } from "../core/model.js";
import { parseRequest, quote } from "../core/parse.js";
import {
  KgToTextRequest,
  VerifyRequest,
  type KgToTextEvent,
  type KgToTextResult,
  type Verdict,
  type Warning,
} from "../core/schemas.js";
import { readPrompts, Templates } from "../templates/index.js";
import { fold } from "../text/fold.js";
import { Reader, TextVerifier } from "../verify/index.js";
import { Calls, resultOf } from "./calls.js";
import { narrate, verdictOf } from "./narrate.js";
import { prepare, wordingsOf, type Prepared } from "./prepare.js";

/** The default mode is for the best text, and `direct` for speed. */
const DEFAULT_BEAMS = { bdmg: 4, direct: 1 };

export interface Loaded {
  model: LanguageModel;
  info: Engine["model"];
  /** Null without an adapter. */
  manifest: Pick<AdapterManifest, "templates" | "verifier"> | null;
  close(): Promise<void>;
}

const PLAIN_CHECKS_ONLY: Warning = {
  code: "plain_checks_only",
  message:
    "Without an adapter that verifies, only names, numbers, dates and units are checked, not how they are related.",
};

/** Throws what the engine would for a request that no model could serve. */
export function checkRequest(request: KgToTextRequest | VerifyRequest): void {
  prepare("text" in request ? parseRequest(VerifyRequest, request) : parseWriting(request));
}

/** The same for the fields that many requests are to share. */
export function checkSettings(settings: Omit<KgToTextRequest, "triples">): void {
  wordingsOf(parseWriting({ ...settings, triples: [] }).glossary ?? {});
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
  private readonly templates: Templates;
  private readonly calls = new Calls();
  private closing?: Promise<void>;

  constructor(
    private readonly loaded: Loaded,
    private readonly stories: Storyteller,
  ) {
    this.model = loaded.info;
    this.templates = new Templates(loaded.manifest?.templates ?? readPrompts("plain"));
  }

  kgToText(request: KgToTextRequest, options?: CallOptions): Promise<KgToTextResult> {
    return resultOf<KgToTextResult>(this.streamKgToText(request, options));
  }

  async *streamKgToText(given: KgToTextRequest, options?: CallOptions): AsyncGenerator<KgToTextEvent, void> {
    const started = performance.now();
    const request = parseWriting(given);
    const { mode = this.templates.canPlan ? "bdmg" : "direct", check = true, strict = false } = request;
    const { base, adapter, verifier, license } = this.model;
    if (request.adapter !== undefined && request.adapter !== (adapter ?? "none")) {
      throw new GraphtellError(
        "invalid_request",
        `The engine was started with the adapter "${adapter ?? "none"}", not ${quote(request.adapter)}. Name that one, or leave adapter out.`,
      );
    }
    const warnings = check ? this.warnings() : [];
    const canRun = mode === "direct" || this.templates.canPlan;
    if (!canRun)
      warnings.push({
        code: "direct_mode",
        message: "Mode bdmg needs an adapter, so the text was written in mode direct.",
      });
    const graph = prepare(request);

    const { model, end } = this.begin(options);
    try {
      const unspellable = await unspellableIn(graph, model);
      const describer = new Describer(
        new Writer(model, this.templates, unspellable),
        check ? this.verifierFor(model, unspellable) : undefined,
      );
      const running = canRun ? mode : "direct";
      const beams = request.beams ?? DEFAULT_BEAMS[running];
      const sentences = narrate(graph, describer, { mode: running, beams, strict }, () => this.calls.count);
      let next = await sentences.next();
      for (; !next.done; next = await sentences.next()) {
        yield { event: "sentence", data: next.value };
        model.signal.throwIfAborted();
      }

      const usage = { ...model.usage, milliseconds: Math.round(performance.now() - started) };
      const verdict = verdictOf(graph, check ? next.value : null, warnings);
      const info = { base, adapter, verifier: check ? verifier : null, license };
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
    const { model, end } = this.begin(options);
    try {
      const verifier = this.verifierFor(model, await unspellableIn(graph, model));
      return verdictOf(graph, await verifier.verify(graph.facts, request.text), this.warnings());
    } finally {
      end();
    }
  }

  readonly story: Engine["story"] = (request, options) => this.stories.story(request, options);
  readonly streamStory: Engine["streamStory"] = (request, options) => this.stories.streamStory(request, options);
  readonly storyDigest: Engine["storyDigest"] = (request) => this.stories.storyDigest(request);

  close(): Promise<void> {
    this.calls.close();
    return (this.closing ??= this.stories.close().finally(() => this.loaded.close()));
  }

  private begin(options?: CallOptions): { model: Metered; end: () => void } {
    const { signal, end } = this.calls.begin(options);
    return { model: new Metered(this.loaded.model, signal), end };
  }

  private verifierFor(model: Metered, unspellable: readonly string[]): TextVerifier {
    const thresholds = this.loaded.manifest?.verifier;
    return new TextVerifier(thresholds ? new Reader(model, this.templates, unspellable, thresholds) : undefined);
  }

  private warnings(): Warning[] {
    return this.loaded.manifest?.verifier ? [] : [PLAIN_CHECKS_ONLY];
  }
}

async function unspellableIn({ facts }: Prepared, model: Metered): Promise<string[]> {
  const characters = new Set<string>();
  for (const fact of facts)
    for (const character of fold([relationWords(fact), ...valuesOf(fact)].join(" "))) characters.add(character);
  return (await model.inspect([...characters].join(" "))).unspellable;
}
