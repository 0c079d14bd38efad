import { constants } from "node:fs";
import { copyFile, open } from "node:fs/promises";
import type { MergeLora } from "./gguf.js";
import { bindNative, TYPE } from "./api.js";
import { GgufReader } from "./gguf-reader.js";
import { loadGgml } from "./libraries.js";

/** `W + B A` is as large as `W` in Q8_0, so each tensor is rewritten where it lies in a copy of the base. */
export const mergeLora: MergeLora = async (basePath, loraPath, outPath, report) => {
  const native = bindNative(await loadGgml("off"));
  const dequantise = native.libraries.base.func("void dequantize_row_q8_0(const void*, void*, int64_t)");
  const changes = GgufReader.using(native, basePath, (base) =>
    GgufReader.using(native, loraPath, (lora) =>
      [...lora.tensors.values()]
        .filter(({ name }) => name.endsWith(".lora_a"))
        .map((first) => {
          const weights = base.tensor(first.name.replace(/\.lora_a$/, ""));
          if (weights.type !== TYPE.q8_0) throw new Error(`its tensor ${weights.name} is not Q8_0`);
          const [columns = 1, rows = 1] = weights.shape;
          const rank = first.shape[1] ?? 1;
          const a = lora.floats(lora.tensor(first.name, [columns, rank]));
          const b = lora.floats(lora.tensor(`${weights.name}.lora_b`, [rank, rows]));
          const scale = Number(lora.value("adapter.lora.alpha") || rank) / rank;
          return { weights, columns, rows, a, b: b.map((value) => value * scale) };
        }),
    ),
  );

  await copyFile(basePath, outPath, constants.COPYFILE_FICLONE);
  const file = await open(outPath, "r+");
  try {
    for (const [index, { weights, columns, rows, a, b }] of changes.entries()) {
      const [bytes, values] = [new Uint8Array(weights.bytes), new Float32Array(columns * rows)];
      await file.read(bytes, 0, bytes.length, weights.offset);
      dequantise(bytes, values, values.length);
      addProduct(values, b, a, columns);
      native.ggml.quantize_chunk(TYPE.q8_0, values, bytes, 0, rows, columns, null);
      await file.write(bytes, 0, bytes.length, weights.offset);
      report((index + 1) / changes.length);
    }
    await file.sync();
  } finally {
    await file.close();
  }
};

function addProduct(sum: Float32Array, b: Float32Array, a: Float32Array, columns: number): void {
  const rank = a.length / columns;
  for (let i = 0; i < b.length; i++) {
    const [factor, to, from] = [b[i]!, Math.floor(i / rank) * columns, (i % rank) * columns];
    for (let column = 0; column < columns; column++) sum[to + column]! += factor * a[from + column]!;
  }
}
