// A child process that scores one request body and exits.
import { parseRequest } from "../core/parse.js";
import { ScoreRequest } from "../core/scores.js";
import { score, type ScoreOptions } from "../lab/scoring/index.js";
import { answerOnce } from "./apart.js";
import { type Body, READERS } from "./readers.js";

answerOnce(async ({ body, options }: { body: Body; options: ScoreOptions }) =>
  score(parseRequest(ScoreRequest, READERS.json(body)), options),
);
