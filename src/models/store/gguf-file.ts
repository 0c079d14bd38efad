import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import type { GGUFTensorInfo } from "@huggingface/gguf";
import { type ErrorCode, GraphtellError, messageOf } from "../../core/errors.js";
import { spelt } from "../../core/spelling.js";
import { FAMILIES, otherArchitecture, type Wanted } from "../convert/families.js";

const [F32, F16, Q8_0, BF16] = [0, 1, 8, 30];
/** Bytes a value for these of ggml's types. For other types only the start is checked. */
const VALUE_BYTES: Record<number, number> = { [F32]: 4, [F16]: 2, [Q8_0]: 34 / 32, [BF16]: 2 };
const SHARD = /-(\d{5})-of-(\d{5})\.gguf$/;

const bytesOf = ({ shape, dtype }: GGUFTensorInfo) =>
  shape.reduce((bytes, length) => bytes * Number(length), VALUE_BYTES[dtype] ?? 0);

/** All the files of the model that `path` belongs to. llama.cpp is given the first, and finds the rest by name. */
export function shardsOf(path: string): string[] {
  const [, , count] = SHARD.exec(path) ?? [];
  if (!Number(count)) return [path];
  const nameOf = (i: number) => path.replace(SHARD, `-${String(i + 1).padStart(5, "0")}-of-${count}.gguf`);
  return Array.from({ length: Number(count) }, (_, i) => nameOf(i));
}

async function readHeader(path: string, code: ErrorCode, advice: string) {
  const refusal = (why: string, cause?: unknown) => new GraphtellError(code, `Cannot use ${path}: ${why}`, { cause });
  const { gguf } = await import("@huggingface/gguf");
  const header = await gguf(path, { allowLocalFile: true }).catch((cause) => {
    throw refusal(`${messageOf(cause)}. ${advice}`, cause);
  });
  const text = (key: string) => (header.metadata as Record<string, unknown>)[key]?.toString();
  const tensors = header.tensorInfos.map((tensor) => {
    const start = Number(header.tensorDataOffset + tensor.offset);
    return { path, name: tensor.name, type: tensor.dtype, start, end: start + bytesOf(tensor) };
  });
  const { size } = await stat(path);
  if (tensors.some(({ end }) => end > size)) throw refusal("it is cut short. Copy or convert it again.");
  return { text, tensors, refusal };
}

/**
 * Checks that a file is a whole GGUF of the architecture, without native code. Its fingerprint is the SHA-256 of the norm
 * tensors' bytes in name order: every converter and quantiser leaves those in F32, and any full training changes them.
 */
export async function describeGguf(
  path: string,
  wanted: Wanted,
): Promise<{ name: string; architecture: string; fingerprint: string; license: string | null }> {
  const advice = "Give a GGUF file, or the folder of a Hugging Face model.";
  const { text, tensors, refusal } = await readHeader(path, "model_unavailable", advice);
  const [first, ...rest] = shardsOf(path);
  if (first !== path) throw refusal(`it is a later part of a split model. Give ${first}.`);
  for (const shard of rest)
    tensors.push(...(await readHeader(shard, "model_unavailable", "Keep a split model's parts together.")).tensors);

  if (text("general.type") === "adapter")
    throw refusal(`it is an adapter, not a model. Give it with ${spelt("adapter")}.`);
  const architecture = text("general.architecture");
  if (wanted !== "any" && architecture !== wanted) throw refusal(otherArchitecture(architecture, wanted));
  if (architecture === undefined) throw refusal(`it names no architecture. ${advice}`);
  if (architecture === "t5" && !tensors.some(({ name }) => name === "dec.blk.0.ffn_gate.weight"))
    throw refusal(`it is another kind of T5. ${FAMILIES.t5.advice}`);

  const hash = createHash("sha256");
  const norms = tensors.filter(({ name }) => name.endsWith("_norm.weight")).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const { path: file, name, type, start, end } of norms) {
    if (type === F32 && end > start)
      for await (const bytes of createReadStream(file, { start, end: end - 1 })) hash.update(bytes);
    // What a decoder may hold is for llama.cpp to say.
    else if (architecture === "t5") throw refusal(`${name} is not an F32 vector. Convert the model again.`);
  }
  return {
    name: text("general.name") ?? basename(path),
    architecture,
    fingerprint: hash.digest("hex"),
    license: text("general.license") ?? null,
  };
}

/** Checks that a file is a whole LoRA GGUF, for a model of the architecture if one is given. */
export async function describeLora(path: string, architecture?: string): Promise<{ license: string | null }> {
  const advice = "Give a LoRA GGUF, or an adapter's folder.";
  const { text, refusal } = await readHeader(path, "invalid_adapter", advice);
  if (text("adapter.type") !== "lora") throw refusal(`it is not a LoRA. ${advice}`);
  const found = text("general.architecture");
  if (architecture !== undefined && found !== architecture)
    throw refusal(`it was made for a ${found} model, and this one is ${architecture}. Give its own model.`);
  return { license: text("general.license") ?? null };
}

function readHalf(bytes: Buffer, at: number): number {
  const bits = bytes.readUInt16LE(at);
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (exponent === 0 ? 2 * fraction : 1 + fraction) * 2 ** (exponent - 15);
}

const VALUE_AT: Record<number, (block: Buffer, index: number) => number> = {
  [F32]: (block, index) => block.readFloatLE(4 * index),
  [F16]: (block, index) => readHalf(block, 2 * index),
  [Q8_0]: (block, index) => readHalf(block, 0) * block.readInt8(2 + index),
  [BF16]: (block, index) => Buffer.of(0, 0, block[2 * index]!, block[2 * index + 1]!).readFloatLE(),
};

/** The first 32 values of those of the named matrices that have one of our types, with the step between stored values. */
export async function readFirstValues(
  path: string,
  names: string[],
): Promise<{ name: string; values: number[]; step: number }[]> {
  const headers = await Promise.all(shardsOf(path).map((shard) => readHeader(shard, "model_unavailable", "")));
  const wanted = headers
    .flatMap(({ tensors }) => tensors)
    .filter(({ name, type }) => names.includes(name) && VALUE_AT[type]);
  return Promise.all(
    wanted.map(async ({ path, name, type, start }) => {
      const block = await buffer(createReadStream(path, { start, end: start + 32 * VALUE_BYTES[type]! - 1 }));
      const values = Array.from({ length: 32 }, (_, index) => VALUE_AT[type]!(block, index));
      return { name, values, step: type === Q8_0 ? readHalf(block, 0) : 2 ** -24 };
    }),
  );
}
