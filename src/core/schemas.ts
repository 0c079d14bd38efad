import { z } from "zod";

export const LIMITS = {
  triples: 10_000,
  valueLength: 20_000,
  predicateLength: 200,
  frameLength: 1_000,
  qualifiers: 8,
  textLength: 1_000_000,
  beams: 8,
} as const;

const Label = z.string().max(LIMITS.valueLength);
const Predicate = z.string().max(LIMITS.predicateLength);
const Qualifier = z.object({ predicate: Predicate, object: Label });

export const Triple = z.object({
  subject: Label,
  predicate: Predicate,
  object: Label,
  id: z.string().optional().describe("For citing."),
  subjectId: z.string().optional().describe("Identity, apart from the label. Without one, the label is the identity."),
  predicateId: z.string().optional(),
  objectId: z.string().optional(),
  qualifiers: z.array(Qualifier).max(LIMITS.qualifiers).optional().describe("When, until when, in what role."),
  symmetric: z.boolean().optional().describe("It holds both ways, as an undirected edge does."),
  citation: z.record(z.string(), Label).optional().describe("Where it came from. Returned, and never worded."),
});
export type Triple = z.infer<typeof Triple>;

/** 0 and false are facts. A null or blank object is skipped and reported. */
const Value = z.union([Label, z.number(), z.boolean(), z.null()]);

/** Lets unknown keys through, so that they can be reported, and leaves them out of the type. */
const loose = <Schema extends z.ZodObject>(schema: Schema) => schema.loose() as unknown as Schema;

export const TripleInput = z.union([
  z.tuple([Label, Predicate, Value]),
  loose(Triple.extend({ object: Value, qualifiers: z.array(loose(Qualifier)).max(LIMITS.qualifiers).optional() })),
]);
export type TripleInput = z.infer<typeof TripleInput>;

export const Skipped = z.object({ code: z.string(), what: z.string(), why: z.string(), id: z.string().optional() });
export type Skipped = z.infer<typeof Skipped>;

export const Warning = z.object({ code: z.string(), message: z.string() });
export type Warning = z.infer<typeof Warning>;

export const Span = z.object({
  text: z.string(),
  start: z.int().describe("In UTF-16 code units."),
  end: z.int().describe("Just past the last code unit."),
});
export type Span = z.infer<typeof Span>;

export const Facts = z.strictObject({
  triples: z
    .array(TripleInput)
    .max(LIMITS.triples)
    .describe(
      "Each is [subject, predicate, object], or an object with those keys. A null or blank object is skipped and reported.",
    ),
  names: z
    .enum(["auto", "wiki", "verbatim"])
    .optional()
    .describe(
      '"wiki" reads `Alan_Bean` and `"quoted"` as DBpedia means them; "verbatim" changes nothing. Default "auto".',
    ),
  glossary: z
    .record(z.string(), z.string().max(LIMITS.frameLength))
    .optional()
    .describe(
      'How to word a predicate, keyed by its id or its words: `{ indicatedFor: "{subject} treats {object}" }`.',
    ),
  skipped: z.array(Skipped).optional().describe("What reading the graph set aside. The result's `skipped` repeats it."),
});
export type Facts = z.infer<typeof Facts>;

export const Frame = z.object({
  predicate: z
    .string()
    .describe("Its key in a glossary. A second frame for one kind of value has a key such as `founded [date]`."),
  frame: z.string().describe('Such as "{subject} depends on {object}".'),
  source: z.enum(["glossary", "vocabulary", "grammar", "model"]),
  doubtful: z.boolean().describe("The words could mean something else, or the other direction."),
  count: z.int().describe("How many triples have it."),
  example: z.string().describe("The reading of one of them."),
});
export type Frame = z.infer<typeof Frame>;

export const Frames = z.object({ predicates: z.array(Frame).describe("Doubtful ones first.") });
export type Frames = z.infer<typeof Frames>;

export const VerifyRequest = Facts.extend({
  text: z.string().max(LIMITS.textLength).describe("The text to check, plain or in Markdown."),
  coverage: z
    .enum(["all", "any"])
    .optional()
    .describe(
      '"all" (default) asks that every triple is stated. "any" asks only that all that the text says is supported.',
    ),
});
export type VerifyRequest = z.infer<typeof VerifyRequest>;

export const KgToTextRequest = Facts.extend({
  about: z
    .string()
    .max(500)
    .optional()
    .describe("The id or name of the entity to open with. Default: the one with the most facts."),
  mode: z
    .enum(["bdmg", "direct"])
    .optional()
    .describe('"bdmg" (default) plans, then chooses among drafts or writes. "direct" writes in one pass.'),
  beams: z
    .int()
    .min(1)
    .max(LIMITS.beams)
    .optional()
    .describe("Drafts to choose among, or beams to search. Default 4, or 1 in mode direct."),
  free: z
    .boolean()
    .optional()
    .describe(
      "Let the default adapter write every word, instead of choosing among drafts. Slower, and more often wrong.",
    ),
  check: z
    .boolean()
    .optional()
    .describe("Default true. False skips verifying and repair; `verified`, `stated` and `confidence` are then null."),
  strict: z.boolean().optional().describe("Fail with `not_verified` instead of falling back on a fact's bare reading."),
  adapter: z.string().optional().describe("One of the adapters that the engine was started with."),
  stream: z.boolean().optional().describe("Over HTTP, answer with server-sent events."),
});
export type KgToTextRequest = z.infer<typeof KgToTextRequest>;

export const Unsupported = Span.extend({ kind: z.enum(["name", "number", "claim"]) });
export type Unsupported = z.infer<typeof Unsupported>;

export const Fault = z.object({
  kind: z.enum(["omitted", "reversed", "contradicted", "changed_value", "unsupported"]),
  message: z.string(),
  triple: z.int().optional().describe("An index into `triples`."),
  start: z.int().optional().describe("Its place in the text, where it has one."),
  end: z.int().optional(),
});
export type Fault = z.infer<typeof Fault>;

export const CheckedSentence = Span.extend({
  triples: z.array(z.int()).describe("Indexes into the result's `triples`: those that it states."),
  supported: z.boolean().nullable().describe("The triples back all that it says. Null when checking is off."),
});
export type CheckedSentence = z.infer<typeof CheckedSentence>;

export const Verdict = z.object({
  verified: z.boolean().nullable().describe("No fault was found. Null when checking is off."),
  triples: z
    .array(
      Triple.extend({
        inputIndex: z.int().describe("Its place in the request's triples."),
        reading: z.string().describe("What it says, as one plain sentence."),
        stated: z.boolean().nullable().describe("Whether the text states it."),
        confidence: z.number().nullable().describe("From 0 to 1, that the text states it."),
        found: z
          .string()
          .optional()
          .describe("A model's guess at the relation that the text gives instead. It is no quotation."),
      }),
    )
    .describe("As worded, in input order, repeats included."),
  faults: z.array(Fault).describe("In the text's order, omissions last."),
  sentences: z.array(CheckedSentence),
  unsupported: z.array(Unsupported).describe("What the text says and no triple backs."),
  skipped: z.array(Skipped).describe("Input that was set aside, and why."),
  warnings: z.array(Warning),
});
export type Verdict = z.infer<typeof Verdict>;

export const Sentence = CheckedSentence.extend({
  writer: z
    .enum(["model", "repair", "template"])
    .describe("The first draft, a rewrite after a failed check, or the fact's reading after the model failed."),
  reused: z.literal(true).optional().describe("It was filled in from a wording that all records of its shape share."),
});
export type Sentence = z.infer<typeof Sentence>;

export const ModelInfo = z.object({
  base: z.string(),
  adapter: z.string().nullable(),
  verifier: z.string().nullable(),
  license: z.string().nullable(),
});
export type ModelInfo = z.infer<typeof ModelInfo>;

export const KgToTextResult = Verdict.extend({
  text: z.string(),
  sentences: z.array(Sentence),
  model: ModelInfo,
  usage: z.object({ promptTokens: z.int(), generatedTokens: z.int(), milliseconds: z.number() }),
});
export type KgToTextResult = z.infer<typeof KgToTextResult>;

/** What a stream yields: each final sentence, then the whole result. */
export type KgToTextEvent = { event: "sentence"; data: Sentence } | { event: "done"; data: KgToTextResult };
