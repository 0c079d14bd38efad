import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GraphtellError, messageOf } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { asJson } from "../../system/json.js";
import { type Architecture, FAMILIES } from "./families.js";
import { CONFIG, type LayoutTensor } from "./layout.js";
import { inHalvesOrder } from "./rotary.js";

/** By ggml's type number. Both formats lay these out alike, so the bytes are copied as they are. */
const TYPES: Record<number, { dtype: string; bytes: number }> = {
  0: { dtype: "F32", bytes: 4 },
  1: { dtype: "F16", bytes: 2 },
  30: { dtype: "BF16", bytes: 2 },
};

interface Factor {
  module: string;
  name: string;
  dtype: string;
  rank: number;
  shape: number[];
  data: Buffer;
}

/** The reverse of `convertAdapter`: writes a LoRA GGUF, times `gain`, as a PEFT folder for the model in `modelFolder`. */
export async function unpackAdapter(
  file: string,
  modelFolder: string,
  peftFolder: string,
  architecture: Architecture = "t5",
  gain = 1,
): Promise<void> {
  const { tensors: layers } = await FAMILIES[architecture].readLayout(join(modelFolder, CONFIG));
  const { factors, rank, alpha } = await readLora(file, layers).catch((cause) => {
    const message = `Cannot train on from ${file}: ${messageOf(cause)}. Give another adapter, or ${spelt({ from: "none" })}.`;
    throw new GraphtellError("invalid_adapter", message, { cause });
  });
  const config = {
    peft_type: "LORA",
    task_type: architecture === "t5" ? "SEQ_2_SEQ_LM" : "CAUSAL_LM",
    r: rank,
    lora_alpha: alpha * gain,
    target_modules: [...new Set(factors.map(({ module }) => module))],
  };
  await mkdir(peftFolder, { recursive: true });
  await writeFile(join(peftFolder, "adapter_config.json"), asJson(config));
  await writeFile(join(peftFolder, "adapter_model.safetensors"), asSafetensors(factors));
}

async function readLora(file: string, layers: readonly LayoutTensor[]) {
  const { gguf } = await import("@huggingface/gguf");
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true });
  const bytes = await readFile(file);
  const layerOf = new Map(layers.map((layer) => [layer.name, layer]));
  const factors = tensorInfos.map((tensor): Factor => {
    const [, base = "", factor] = /^(.+)\.lora_([ab])$/.exec(tensor.name) ?? [];
    const [layer, type] = [layerOf.get(base), TYPES[tensor.dtype]];
    if (!layer || !type) throw new Error(`${tensor.name} is not an unquantised LoRA factor of this model`);
    // GGUF lists the innermost axis first, and leaves out trailing ones.
    const [columns = 1, rows = 1] = tensor.shape.map(Number);
    const start = Number(tensorDataOffset + tensor.offset);
    const module = layer.source.replace(/\.weight$/, "");
    const data = bytes.subarray(start, start + rows * columns * type.bytes);
    return {
      module,
      name: `base_model.model.${module}.lora_${factor === "a" ? "A" : "B"}.weight`,
      dtype: type.dtype,
      rank: factor === "a" ? rows : columns,
      shape: [rows, columns],
      data: factor === "b" && layer.rotaryHead ? inHalvesOrder(data, rows, layer.rotaryHead) : data,
    };
  });
  const [rank, ...otherRanks] = new Set(factors.map((factor) => factor.rank));
  if (!rank || otherRanks.length > 0) throw new Error("it is not a LoRA of one rank");
  // Without an alpha, llama.cpp does not scale.
  return { factors, rank, alpha: Number((metadata as Record<string, unknown>)["adapter.lora.alpha"]) || rank };
}

function asSafetensors(factors: readonly Factor[]): Buffer {
  let end = 0;
  const entries = factors.map(({ name, dtype, shape, data }) => [
    name,
    { dtype, shape, data_offsets: [end, (end += data.length)] },
  ]);
  const json = JSON.stringify(Object.fromEntries(entries));
  const header = Buffer.from(json.padEnd(Math.ceil(json.length / 8) * 8));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  return Buffer.concat([length, header, ...factors.map(({ data }) => data)]);
}
