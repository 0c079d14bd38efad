import { GraphtellError } from "../../core/errors.js";
import type { GgufTensor, WriteGguf } from "../ggml/gguf.js";
import { writeGguf } from "../ggml/gguf-writer.js";
import { FAMILIES } from "./families.js";
import type { FetchOptions } from "../store/files.js";
import { CONFIG, type Layout, type Metadata } from "./layout.js";
import { inRotaryOrder } from "./rotary.js";
import { listTensors, type SourceTensor } from "./safetensors.js";
import type { Source } from "../store/source.js";

export interface ConvertOptions extends FetchOptions {
  /** In place of the usual writer, to store the tensors in another type. */
  writeGguf?: WriteGguf;
}

const Q8_0_BLOCK = 32;
const FILE_TYPE_MOSTLY_Q8_0 = 7;
const QUANTIZATION_VERSION = 2;

/** Writes a model as the Q8_0 GGUF that llama.cpp expects. */
export async function convertModel(source: Source, outFile: string, options: ConvertOptions): Promise<void> {
  const layout = await FAMILIES[source.architecture].readLayout(source.files.get(CONFIG)!);
  const tensors = [...(await matchTensors(source, layout)), ...(layout.derived ?? [])];
  const vocabulary = await layout.readVocabulary(source.files);

  const total = tensors.reduce(
    (sum, { shape }) => sum + shape.reduce((a, b) => a * b, Float32Array.BYTES_PER_ELEMENT),
    0,
  );
  let done = 0;
  async function* readWithProgress(tensor: GgufTensor) {
    for await (const rows of tensor.read()) {
      options.signal?.throwIfAborted();
      yield rows;
      done += rows.byteLength;
      options.onProgress?.({ stage: "convert", what: source.name, done, total });
    }
  }
  await (options.writeGguf ?? writeGguf)(outFile, {
    metadata: { ...describe(source), ...layout.metadata, ...vocabulary },
    tensors: tensors.map((tensor) => ({ ...tensor, read: () => readWithProgress(tensor) })),
  });
}

/** Checks every shape now, since a wrong one would abort the process that runs the model. */
async function matchTensors({ name: model, architecture, files }: Source, layout: Layout): Promise<GgufTensor[]> {
  const stored = new Map<string, SourceTensor>();
  for (const [file, path] of files) {
    if (!file.endsWith(".safetensors")) continue;
    for (const [name, tensor] of await listTensors(path, "model_unavailable")) {
      // T5's three embedding tables are one, and a file may keep it under any of their names.
      stored.set(name.replace(/^(en|de)coder\.embed_tokens\./, "shared."), tensor);
    }
  }
  return layout.tensors.map(({ source, name, shape, type, rotaryHead }) => {
    const tensor = stored.get(source);
    if (tensor?.shape.join() === shape.join())
      return { name, shape, type: type ?? typeOf(name, shape), read: inRotaryOrder(tensor, rotaryHead) };
    const problem = tensor ? `is ${tensor.shape.join("×")}, not ${shape.join("×")}` : "is missing";
    throw new GraphtellError(
      "model_unavailable",
      `The weights of ${model} do not fit its ${CONFIG}: ${source} ${problem}. Use a whole ${FAMILIES[architecture].checkpoint} checkpoint.`,
    );
  });
}

function typeOf(name: string, [, columns]: readonly number[]): GgufTensor["type"] {
  if (columns === undefined) return "F32";
  return name.endsWith("rel_b.weight") || columns % Q8_0_BLOCK !== 0 ? "F16" : "Q8_0";
}

function describe({ name, architecture, license }: Source): Metadata {
  return {
    "general.architecture": architecture,
    "general.type": "model",
    "general.name": name,
    ...(license && { "general.license": license }),
    "general.file_type": { uint32: FILE_TYPE_MOSTLY_Q8_0 },
    "general.quantization_version": { uint32: QUANTIZATION_VERSION },
  };
}
