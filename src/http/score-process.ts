// A child process that scores a request body.
import { parseRequest } from "../core/parse.js";
import { ScoreRequest } from "../core/scores.js";
import { score, type ScoreOptions } from "../lab/scoring/index.js";
import { answerJobs } from "./apart.js";
import { type Body, READERS } from "./readers.js";

answerJobs(async ({ body, options }: { body: Body; options: ScoreOptions }) =>
  score(parseRequest(ScoreRequest, READERS.json(body)), options),
);
