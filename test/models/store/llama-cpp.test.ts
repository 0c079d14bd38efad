import { getLlama, LlamaLogLevel } from "node-llama-cpp";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { smallModel } from "../../support/models.js";

let modelPath: string;
beforeAll(async () => void (modelPath = await smallModel()));

test("llama.cpp loads the converted flan-t5-small, and tokenises as transformers does", async () => {
  const llama = await getLlama({ gpu: false, build: "never", logLevel: LlamaLogLevel.error });
  onTestFinished(() => llama.dispose());
  const model = await llama.loadModel({ modelPath, checkTensors: true });

  // From transformers' AutoTokenizer. The ligature and the wide letter need the normaliser's table.
  expect(model.tokenize("The house is  wonderful: ﬁne Ａ ñ")).toEqual([37, 629, 19, 1627, 10, 1399, 71, 3, 2]);
});
