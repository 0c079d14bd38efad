import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { CallOptions, Engine } from "../core/engine.js";
import { parseRequest } from "../core/parse.js";
import { KgToTextRequest, KgToTextResult, LIMITS, Triple, Verdict, VerifyRequest } from "../core/schemas.js";
import { StoryRequest, StoryResult } from "../core/story.js";

export type ToolEngine = Pick<Engine, "kgToText" | "verify" | "story">;

interface Definition<Input extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  input: Input;
  /** What a model that calls the tool is told of each field. */
  fields: Record<Exclude<keyof Input["shape"], "skipped">, string>;
  output: z.ZodObject;
  run(engine: ToolEngine, request: z.output<Input>, options: CallOptions): Promise<Record<string, unknown>>;
}

export interface EngineTool {
  listing: Tool;
  call(engine: ToolEngine, args: unknown, options: CallOptions): Promise<Record<string, unknown>>;
}

/** Several model providers refuse a schema with a tuple or a union in it, so one form is listed, and all are read. */
const ListedTriples = z
  .array(Triple.pick({ subject: true, predicate: true, object: true, id: true, qualifiers: true }))
  .max(LIMITS.triples);

function jsonSchema(schema: z.ZodObject): Tool["inputSchema"] {
  const json = z.toJSONSchema(schema, { io: "input", override: ({ jsonSchema }) => delete jsonSchema.propertyNames });
  // Clients differ on which drafts they know, and these schemas mean the same in all.
  delete json.$schema;
  return json as Tool["inputSchema"];
}

function define<Input extends z.ZodObject>(definition: Definition<Input>): EngineTool {
  const { input, fields, output, run, ...names } = definition;
  const listed = Object.entries<string>(fields).map(([key, description]) => [
    key,
    (key === "triples" ? ListedTriples : input.shape[key]).describe(description),
  ]);
  return {
    listing: {
      ...names,
      inputSchema: jsonSchema(z.object(Object.fromEntries(listed))),
      outputSchema: jsonSchema(output),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    call: (engine, args, options) => run(engine, parseRequest(input, args), options),
  };
}

const FACT_FIELDS = {
  triples:
    'The facts, such as {"subject": "Ada Lovelace", "predicate": "birthPlace", "object": "London"}. Give readable ' +
    "names, not ids or IRIs, and spell one thing the same way throughout. Write dates as 1815-12-10, and put a unit " +
    "beside its number. `qualifiers` say when or in what role; an `id` of yours comes back with the fact.",
  names: '"wiki" reads Alan_Bean as Alan Bean; "verbatim" changes no value; "auto", the default, chooses.',
  glossary: 'How to word an unusual predicate: {"indicatedFor": "{subject} is used to treat {object}"}.',
};

const describeGraph = define({
  name: "describe_graph",
  title: "Describe a graph",
  description:
    "Writes English prose that states the given facts, with a small local model, and checks it against them. Use it " +
    "when a text must keep to its data and cite it. `text` is the prose. Each of `sentences` lists the facts that it " +
    "states, as indexes into the result's `triples`, whose `reading` shows how each fact was understood. " +
    "`skipped` lists facts that were left out. Time grows with the " +
    "number of facts, so send one subject's at a time.",
  input: KgToTextRequest.omit({ stream: true }),
  fields: {
    ...FACT_FIELDS,
    about: "The entity to open with. Default: the one with the most facts.",
    mode: '"bdmg", the default, plans the sentences first; "direct" writes in one pass, and is faster.',
    beams: "Drafts to choose among, or beams to search. Default 4, or 1 in mode direct.",
    check: "Default true. False skips checking and repair, and `verified` is then null.",
    free: "Let the model write every word, instead of choosing among drafts. Slower, and more often wrong.",
    strict: "Fail, instead of falling back on a fact's plain reading.",
    adapter: "The name of an adapter that the server was started with, for its style. Leave it out for the default.",
  },
  output: KgToTextResult,
  run: (engine, request, options) => engine.kgToText(request, options),
});

const verifyText = define({
  name: "verify_text",
  title: "Verify a text",
  description:
    "Checks an English text, such as a draft of your own, against facts. `verified` is true when it has no fault. " +
    "Each of `faults` has a kind, a message and, where it has one, its place in the text. Correct those and check " +
    "again. It compares the text with these facts only, not with the world, and its small model can err.",
  input: VerifyRequest,
  fields: {
    text: "The text to check, plain or in Markdown.",
    ...FACT_FIELDS,
    coverage:
      '"all", the default, asks that every fact is stated. Give "any" for an answer that needs only some of them.',
  },
  output: Verdict,
  run: (engine, request, options) => engine.verify(request, options),
});

const writeStory = define({
  name: "write_story",
  title: "Write a story",
  description:
    "Continues an opening into a short English story, with a local model. Each sentence follows a path through " +
    "a concept graph, from a concept of the story so far to a target; `used` says whether the sentence holds that " +
    "target. `text` has the new sentences only. To revise a story, change a step of its `plan` and send that with its " +
    "`seed`. It is fiction, and nothing in it is checked.",
  input: StoryRequest.omit({ stream: true }),
  fields: {
    topic: 'An opening sentence, such as "Mia found a kitten in the rain.", or a few words.',
    sentences: "How many to write after the topic. Default: as many as `plan` has steps, or 4.",
    domain:
      'The kind of text: "story", the default; "product", invented shop copy from a title; or a domain that the server was started with.',
    conceptGraph: '"pmi", the default, is the domain\'s own. "conceptnet" works only if the server has been given it.',
    plan: 'The words for each sentence, such as [["oven"], [], ["party"]]. An empty list leaves that sentence to the planner.',
    include: 'Single words to walk towards, such as "vet".',
    avoid: "Single words never to reach.",
    temperature: "Higher is more varied and less coherent.",
    seed: "The same seed and request give the same story. Default: a random one, which the result gives.",
  },
  output: StoryResult,
  run: (engine, request, options) => engine.story(request, options),
});

export const TOOLS: readonly EngineTool[] = [describeGraph, verifyText, writeStory];
