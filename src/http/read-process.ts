// A child process that reads one large body and exits.
import { answerOnce } from "./apart.js";
import { type Body, type Reader, READERS } from "./readers.js";

answerOnce(async ({ reader, body }: { reader: Reader; body: Body }) => READERS[reader](body));
