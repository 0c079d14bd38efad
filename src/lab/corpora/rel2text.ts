import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { corpusText } from "./corpus-text.js";
import type { RawTriple } from "./graph-key.js";

const Rel2TextFile = z.object({ data: z.array(z.object({ in: z.string(), out: z.string() })) });
const INPUT = /^<head> (.+?) <rel> (.+?) <tail> (.+)$/s;

/** Reads one part of Rel2Text, plain or gzipped. */
export async function readRel2Text(file: string): Promise<{ triple: RawTriple; text: string }[]> {
  try {
    const bytes = await readFile(file);
    const parsed = Rel2TextFile.safeParse(JSON.parse(corpusText(file.endsWith(".gz") ? gunzipSync(bytes) : bytes)));
    if (!parsed.success) throw new Error('it is not {"data": [{"in", "out"}]}');
    return parsed.data.data.map((example, index) => {
      const match = INPUT.exec(example.in);
      if (!match) throw new Error(`example ${index + 1} is not "<head> S <rel> P <tail> O"`);
      return { triple: match.slice(1) as RawTriple, text: example.out };
    });
  } catch (cause) {
    const message = `Cannot read ${file} as Rel2Text: ${messageOf(cause)}. Give a released part, such as dev.json.`;
    throw new GraphtellError("invalid_file", message, { cause });
  }
}
