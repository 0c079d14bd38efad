import ort from "onnxruntime-node";
import { GraphtellError, messageOf } from "../../core/errors.js";

export const openSession = (weights: string, threads: number): Promise<ort.InferenceSession> =>
  ort.InferenceSession.create(weights, { intraOpNumThreads: threads }).catch((cause) => {
    throw new GraphtellError("model_unavailable", `Cannot load ${weights}: ${messageOf(cause)}`, { cause });
  });

/** Shorter rows are padded with 0. */
export function integerTensor(rows: readonly (readonly number[])[]): ort.Tensor {
  const width = Math.max(...rows.map(({ length }) => length));
  const data = new BigInt64Array(rows.length * width);
  for (const [index, row] of rows.entries()) data.set(row.map(BigInt), index * width);
  return new ort.Tensor("int64", data, [rows.length, width]);
}
