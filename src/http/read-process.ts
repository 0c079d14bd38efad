// A child process that reads bodies.
import { answerJobs } from "./apart.js";
import { type Body, type Reader, READERS } from "./readers.js";

answerJobs(async ({ reader, body }: { reader: Reader; body: Body }) => READERS[reader](body));
