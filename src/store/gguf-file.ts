import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import type { GGUFTensorInfo } from "@huggingface/gguf";
import { GraphtellError, messageOf } from "../core/errors.js";
import { type Architecture, FAMILIES, otherArchitecture } from "./families.js";

const F32 = 0;
/** Bytes a value for F32, F16, Q8_0 and BF16, by ggml's type number. For other types only the start is checked. */
const VALUE_BYTES: Record<number, number> = { [F32]: 4, 1: 2, 8: 34 / 32, 30: 2 };

const bytesOf = ({ shape, dtype }: GGUFTensorInfo) =>
  shape.reduce((bytes, length) => bytes * Number(length), VALUE_BYTES[dtype] ?? 0);

/**
 * Checks that a file is a whole GGUF of the architecture, without native code. Its fingerprint is the SHA-256 of the norm
 * tensors' bytes in name order: every converter and quantiser leaves those in F32, and any full training changes them.
 */
export async function describeGguf(
  path: string,
  architecture: Architecture,
): Promise<{ name: string; fingerprint: string; license: string | null }> {
  const refusal = (why: string, cause?: unknown) =>
    new GraphtellError("model_unavailable", `Cannot use ${path}: ${why}`, { cause });
  const { gguf } = await import("@huggingface/gguf");
  const header = await gguf(path, { allowLocalFile: true }).catch((cause) => {
    throw refusal(`${messageOf(cause)}. Give a GGUF file, or the folder of a Hugging Face model.`, cause);
  });
  const text = (key: string) => (header.metadata as Record<string, unknown>)[key]?.toString();
  const startOf = (tensor: GGUFTensorInfo) => Number(header.tensorDataOffset + tensor.offset);
  const tensors = header.tensorInfos;

  const { size } = await stat(path);
  if (tensors.some((tensor) => startOf(tensor) + bytesOf(tensor) > size))
    throw refusal("it is cut short. Copy or convert it again.");
  if (text("general.type") === "adapter")
    throw refusal("it is an adapter, not a model. Give its folder with --adapter.");
  const found = text("general.architecture");
  if (found !== architecture) throw refusal(otherArchitecture(found, architecture));
  if (found === "t5" && !tensors.some(({ name }) => name === "dec.blk.0.ffn_gate.weight"))
    throw refusal(`it is another kind of T5. ${FAMILIES.t5.advice}`);

  const hash = createHash("sha256");
  for (const norm of tensors
    .filter(({ name }) => name.endsWith("_norm.weight"))
    .sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (norm.dtype !== F32 || bytesOf(norm) === 0)
      throw refusal(`${norm.name} is not an F32 vector. Convert the model again.`);
    const start = startOf(norm);
    for await (const bytes of createReadStream(path, { start, end: start + bytesOf(norm) - 1 })) hash.update(bytes);
  }
  return {
    name: text("general.name") ?? basename(path),
    fingerprint: hash.digest("hex"),
    license: text("general.license") ?? null,
  };
}
