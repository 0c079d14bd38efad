import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { GraphtellError } from "../../core/errors.js";
import type { GgufTensor } from "../ggml/gguf.js";
import { writeGguf } from "../ggml/gguf-writer.js";
import { debertaModuleName } from "./deberta-layout.js";
import type { Architecture } from "./families.js";
import { readJson } from "../store/files.js";
import { CONFIG, type LayoutTensor } from "./layout.js";
import { LLAMA } from "./llama-layout.js";
import { inRotaryOrder } from "./rotary.js";
import { listTensors, type SourceTensor } from "./safetensors.js";
import { blockTensorName } from "./t5-layout.js";

const UNSUPPORTED = "a LoRA GGUF cannot represent this";
const off = z.literal(false, UNSUPPORTED).nullish();
const absent = z.null(UNSUPPORTED).optional();
const noPattern = z
  .record(z.string(), z.unknown())
  .refine((pattern) => Object.keys(pattern).length === 0, UNSUPPORTED)
  .nullish();

const PeftConfig = z.object({
  peft_type: z.literal("LORA"),
  base_model_name_or_path: z.string().nullish(),
  r: z.int().positive(),
  lora_alpha: z.number().positive(),
  use_rslora: z.boolean().default(false),
  use_dora: off,
  lora_bias: off,
  fan_in_fan_out: off,
  rank_pattern: noPattern,
  alpha_pattern: noPattern,
  layer_replication: absent,
  alora_invocation_tokens: absent,
  // PiSSA and its kin change the base weights as well.
  init_lora_weights: z.literal([true, false, "gaussian", "eva", "orthogonal"], UNSUPPORTED).optional(),
});

const ADVICE = "Train a plain LoRA, of one rank, on the attention and feed-forward layers of a Flan-T5 or a Llama.";

/**
 * Writes a PEFT LoRA as the F16 LoRA GGUF that llama.cpp expects, its effect multiplied by `strength`.
 * `outFile` appears whole or not at all. One for a Llama needs the config in its base's folder, which by default is
 * the folder that PEFT recorded.
 */
export async function convertAdapter(
  peftFolder: string,
  outFile: string,
  strength = 1,
  baseFolder?: string,
): Promise<void> {
  const config = await readJson(join(peftFolder, "adapter_config.json"), PeftConfig, "invalid_adapter", ADVICE);
  const path = join(peftFolder, "adapter_model.safetensors");
  const stored = await listTensors(path, "invalid_adapter");
  const isLlama = [...stored.keys()].some((name) => name.startsWith("base_model.model.model.layers."));
  const isDeberta = [...stored.keys()].some((name) => name.startsWith("base_model.model.deberta."));
  const known = isDeberta ? DEBERTA_BASE : T5_BASE;
  const base = isLlama ? await llamaBase(path, baseFolder ?? config.base_model_name_or_path) : known;
  const tensors = loraTensors(path, stored, base, config.r);
  // llama.cpp always scales by alpha / r, where rank-stabilised LoRA scales by alpha / √r.
  const alpha = strength * config.lora_alpha * (config.use_rslora ? Math.sqrt(config.r) : 1);
  const metadata = {
    "general.architecture": base.architecture,
    "general.type": "adapter",
    "adapter.type": "lora",
    "adapter.lora.alpha": { float32: alpha },
  };
  const draft = `${outFile}.${randomUUID()}.part`;
  await mkdir(dirname(outFile), { recursive: true });
  try {
    await writeGguf(draft, { metadata, tensors });
    await rename(draft, outFile);
  } finally {
    await rm(draft, { force: true });
  }
}

interface Base {
  architecture: Architecture;
  /** The weights of a module that a LoRA may change, with their shape where it is known. */
  weightsOf(module: string): (Pick<LayoutTensor, "name"> & Partial<LayoutTensor>) | undefined;
}

const T5_BASE: Base = {
  architecture: "t5",
  weightsOf(module) {
    const name = blockTensorName(module);
    return name ? { name } : undefined;
  },
};

const DEBERTA_BASE: Base = {
  architecture: "bert",
  weightsOf(module) {
    const name = debertaModuleName(module);
    return name ? { name: `${name}.weight` } : undefined;
  },
};

/** The order of the query and key rows depends on the size of a head, which an adapter's own files do not give. */
async function llamaBase(path: string, folder: string | null | undefined): Promise<Base> {
  if (!folder || !existsSync(join(folder, CONFIG))) {
    throw new GraphtellError(
      "invalid_adapter",
      `Cannot convert ${path} without its base model's ${CONFIG}, which is not in ${JSON.stringify(folder ?? "")}. ` +
        "Set base_model_name_or_path in adapter_config.json to the base model's folder.",
    );
  }
  const { tensors } = await LLAMA.readLayout(join(folder, CONFIG));
  const projections = tensors.filter(({ source }) => source.endsWith("_proj.weight"));
  return {
    architecture: "llama",
    weightsOf: (module) => projections.find(({ source }) => source === `${module}.weight`),
  };
}

function loraTensors(path: string, stored: Map<string, SourceTensor>, base: Base, rank: number): GgufTensor[] {
  const refusal = (why: string) => new GraphtellError("invalid_adapter", `Cannot convert ${path}: ${why}. ${ADVICE}`);
  if (stored.size === 0) throw refusal("it holds no tensors");
  return [...stored].map(([source, tensor]) => {
    const [, module = "", factor] = /^base_model\.model\.(.+)\.lora_([AB])\.weight$/.exec(source) ?? [];
    const weights = base.weightsOf(module);
    if (!weights) throw refusal(`${source} is not a LoRA factor of such a layer`);
    const { shape } = tensor;
    const isA = factor === "A";
    const partner = `base_model.model.${module}.lora_${isA ? "B" : "A"}.weight`;
    if (!stored.has(partner)) throw refusal(`${partner} is missing`);
    const [rankAxis, baseAxis] = isA ? [0, 1] : [1, 0];
    if (shape.length !== 2 || shape[rankAxis] !== rank) throw refusal(`${source} is not of rank ${rank}`);
    if (weights.shape && weights.shape[baseAxis] !== shape[baseAxis]) throw refusal(`${source} does not fit its base`);
    const read = isA ? tensor.read : inRotaryOrder(tensor, weights.rotaryHead);
    return { name: `${weights.name}.lora_${isA ? "a" : "b"}`, shape, type: "F16", read };
  });
}
