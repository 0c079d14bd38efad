import { z } from "zod";
import { JOB_LIMITS } from "../core/jobs.js";
import { FORMAT_NAMES } from "../input/formats/kinds.js";
import type { Component } from "./components.js";
import { Query } from "./query.js";

export type Content = [type: string, schema?: Component, example?: unknown];

/** What OpenAPI says of a route. */
export interface Operation {
  id: string;
  summary: string;
  description?: string;
  parameters?: Partial<Record<"query" | "path" | "header", z.ZodObject>>;
  body?: Content[];
  reply: { status?: number; description: string; content: Content[] };
  errors: number[];
}

export const STATUS_MEANINGS: Record<number, string> = {
  400: "The request is malformed.",
  401: "The key is missing or wrong.",
  403: "The Host or Origin header is foreign.",
  404: "There is no such job.",
  413: "The body is too large.",
  415: "The route does not read that Content-Type.",
  422: "The request is well formed but unusable, or past a limit.",
  429: "The queue is full. Wait for Retry-After seconds.",
  503: "The service is loading or draining, or what it relies on has stopped or stalled.",
  504: "The time limit passed.",
};

const JSON_TYPE = "application/json";
const WORK_ERRORS = [400, 413, 415, 422, 429, 503, 504];
const STREAM =
  "With `stream`, server-sent events: a `sentence` for each final sentence, then one `done` with the whole result, or one `error`.";

const READING: Partial<Record<keyof typeof Query.shape, string>> = {
  format: `Overrides the media type: ${FORMAT_NAMES.join(", ")}.`,
  encoding: "Overrides the media type's charset. Default UTF-8.",
  lang: "The preferred language of labels and values. Default `en`.",
  labels: "A JSON object from id to label. It overrides the graph's own labels.",
  delimiter: "What separates a row's cells. Default: whichever fits.",
  sheet: "The sheet of a workbook. Default: all that are not hidden.",
  subjectColumn: "The column of subjects, or the variable that a query's results are about.",
  predicateColumn: "The column of predicates, or the attribute that labels an edge.",
  objectColumn: "The column of objects.",
  qualifierColumns: "These qualify the facts in their row.",
  citationColumns: "These are returned with the facts in their row, and not worded.",
  directed: "Reads an undirected edge from its source to its target.",
  labelColumn: "The column of a table, or the attribute of a node, that names it.",
  idColumn: "The column of a table that identifies a row.",
  separator: "What separates the values in one cell of a table.",
  entity: "Keeps only these things, by id or name, and their neighbourhood.",
  depth: "How many links the neighbourhood reaches. Default 1.",
  include: "Keeps only these predicates.",
  exclude: "Leaves out these predicates.",
  all: "Keeps the statements that are noise by default.",
  filename: "Its extension gives the format, if the media type does not. Messages use it, and it is never opened.",
};
const readingQuery = z.object(
  Object.fromEntries(
    Object.entries(READING).map(([key, text]) => [key, Query.shape[key as keyof typeof READING].describe(text)]),
  ),
);
const jobPath = { path: z.object({ id: z.uuid().describe("As POST /jobs gave it.") }) };

const triples = [
  ["Ada Lovelace", "birthPlace", "London"],
  ["Ada Lovelace", "field", "Mathematics"],
];
const GRAPH_FILES: Content[] = [
  ["text/turtle", undefined, "@prefix : <http://example.org/> .\n:Oslo :country :Norway ."],
  ["text/csv", undefined, "subject,predicate,object\nOslo,country,Norway"],
  ["text/plain", undefined, "Oslo | country | Norway"],
];

export const OPERATIONS: Record<string, Operation> = {
  "POST /kg-to-text": {
    id: "kgToText",
    summary: "Describe a graph",
    description: "The body is a request, or a graph file under its own media type, with its options in the query.",
    parameters: { query: Query.extend(readingQuery.shape) },
    body: [[JSON_TYPE, "KgToTextRequest", { triples }], ...GRAPH_FILES],
    reply: {
      description: `The text, with each sentence's triples. ${STREAM}`,
      content: [[JSON_TYPE, "KgToTextResult"], ["text/event-stream"]],
    },
    errors: WORK_ERRORS,
  },
  "POST /verify": {
    id: "verify",
    summary: "Check a text against a graph",
    body: [[JSON_TYPE, "VerifyRequest", { triples, text: "Ada Lovelace was born in Paris." }]],
    reply: { description: "The verdict, whether or not the text is verified.", content: [[JSON_TYPE, "Verdict"]] },
    errors: WORK_ERRORS,
  },
  "POST /glossary": {
    id: "glossary",
    summary: "List how each predicate is worded",
    description: "The body is a request, or a graph file under its own media type, with its options in the query.",
    parameters: { query: Query.pick({ names: true, glossary: true }).extend(readingQuery.shape) },
    body: [[JSON_TYPE, "Facts", { triples }], ...GRAPH_FILES],
    reply: { description: "Each frame, with an example. Doubtful ones come first.", content: [[JSON_TYPE, "Frames"]] },
    errors: WORK_ERRORS,
  },
  "POST /story": {
    id: "story",
    summary: "Write a story",
    body: [[JSON_TYPE, "StoryRequest", { topic: "Mia found a kitten in the rain.", sentences: 4 }]],
    reply: {
      description: `The new sentences, with their paths. ${STREAM}`,
      content: [[JSON_TYPE, "StoryResult"], ["text/event-stream"]],
    },
    errors: WORK_ERRORS,
  },
  "POST /triples": {
    id: "triples",
    summary: "Read a graph file, with no model",
    description: "Under text/plain, or a media type that is no graph's, the format is detected.",
    parameters: { query: readingQuery },
    body: GRAPH_FILES,
    reply: { description: "What was read, and what was set aside.", content: [[JSON_TYPE, "Graph"]] },
    errors: WORK_ERRORS,
  },
  "POST /score": {
    id: "score",
    summary: "Score texts against references",
    body: [[JSON_TYPE, "ScoreRequest", { hypotheses: ["Oslo is in Norway."], references: [["Oslo lies in Norway."]] }]],
    reply: { description: "Five metrics.", content: [[JSON_TYPE, "Scores"]] },
    errors: WORK_ERRORS,
  },
  "POST /jobs": {
    id: "submitJob",
    summary: "Submit many requests as one job",
    parameters: {
      header: z.object({
        "Idempotency-Key": z
          .string()
          .min(1)
          .max(JOB_LIMITS.keyLength)
          .optional()
          .describe("Sent again with the same body, it gives the same job."),
      }),
    },
    body: [[JSON_TYPE, "JobRequest", { task: "text", requests: [{ id: "ada", triples }] }]],
    reply: { status: 202, description: "The job is stored.", content: [[JSON_TYPE, "JobState"]] },
    errors: WORK_ERRORS,
  },
  "GET /jobs/{id}": {
    id: "getJob",
    summary: "See how far a job is",
    parameters: jobPath,
    reply: { description: "Its state and counts.", content: [[JSON_TYPE, "JobState"]] },
    errors: [404, 503],
  },
  "DELETE /jobs/{id}": {
    id: "cancelJob",
    summary: "Cancel a job",
    parameters: jobPath,
    reply: { description: "Its state. The lines already written are kept.", content: [[JSON_TYPE, "JobState"]] },
    errors: [404, 503],
  },
  "GET /jobs/{id}/results": {
    id: "getJobResults",
    summary: "Read a job's results",
    parameters: jobPath,
    reply: {
      description: "A `JobResultLine` for each request, in input order. The reply ends when the job does.",
      content: [["application/x-ndjson"]],
    },
    errors: [404, 503],
  },
  "GET /health": {
    id: "health",
    summary: "Readiness",
    reply: { description: "The model is loaded, and answering.", content: [[JSON_TYPE, "Health"]] },
    errors: [503],
  },
  "GET /livez": {
    id: "livez",
    summary: "Liveness",
    reply: { description: "The service is running.", content: [[JSON_TYPE, "Alive"]] },
    errors: [],
  },
  "GET /metrics": {
    id: "metrics",
    summary: "Prometheus metrics",
    reply: { description: "In Prometheus's text format.", content: [["text/plain"]] },
    errors: [],
  },
};
