import type { SourceTensor } from "./safetensors.js";

/**
 * transformers rotates row i of a head with row i + head / 2, and llama.cpp rotates neighbours. So each head's two
 * halves are interleaved: in the query and key weights, and in a LoRA's B factors for them.
 */
export function inRotaryOrder(tensor: SourceTensor, head: number | undefined): SourceTensor["read"] {
  if (head === undefined) return tensor.read;
  const [rows = 1, columns = 1] = tensor.shape;
  return async function* () {
    const ordered = new Float32Array(rows * columns);
    let row = 0;
    for await (const values of tensor.read()) {
      for (let start = 0; start < values.length; start += columns, row++) {
        ordered.set(values.subarray(start, start + columns), placeOf(row, head) * columns);
      }
    }
    yield ordered;
  };
}

/** The reverse, on a matrix's bytes. */
export function inHalvesOrder(bytes: Buffer, rows: number, head: number): Buffer {
  const width = bytes.length / rows;
  const rowAt = (place: number) => bytes.subarray(place * width, (place + 1) * width);
  return Buffer.concat(Array.from({ length: rows }, (_, row) => rowAt(placeOf(row, head))));
}

function placeOf(row: number, head: number): number {
  const [inHead, half] = [row % head, head / 2];
  return row - inHead + 2 * (inHead % half) + Math.floor(inHead / half);
}
