import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { afterEach, describe, expect, test, vi } from "vitest";
import { convertAdapter } from "../../../src/models/store/index.js";
import { listTensors } from "../../../src/models/convert/safetensors.js";
import { unpackAdapter } from "../../../src/models/convert/unpack-adapter.js";
import { readPrompts } from "../../../src/core/prompts.js";
import { packageAdapter } from "../../../src/lab/training/package-adapter.js";
import { findPython, withRequirements } from "../../../src/lab/training/python.js";
import { createRun, findRun } from "../../../src/lab/training/run-folder.js";
import { readTrainingData, requireUsable } from "../../../src/lab/training/training-data.js";
import { CONFIG, folderOf, safetensors, tensor } from "../../models/store/tiny-t5.js";
import { tempFile } from "../../support/temp-file.js";
import { ENTRIES, release, xmlOf } from "./tiny-webnlg.js";

afterEach(() => void vi.unstubAllEnvs());

const MODULES = ["encoder.block.0.layer.1.DenseReluDense.wi_0", "decoder.block.1.layer.1.EncDecAttention.q"];
const factors = (rank: number) =>
  Object.fromEntries(
    MODULES.flatMap((module, index) => [
      [`base_model.model.${module}.lora_A.weight`, tensor([rank, 32], index)],
      [`base_model.model.${module}.lora_B.weight`, tensor([[96, 64][index], rank], index + 2)],
    ]),
  );
const trainerOutput = (rank = 4) =>
  folderOf({
    "peft/adapter_config.json": JSON.stringify({ peft_type: "LORA", r: rank, lora_alpha: 6 }),
    "peft/adapter_model.safetensors": safetensors(factors(rank)),
    "summary.json": JSON.stringify({ version: 1, steps: 3, examples: 40, minutes: 0.1, devLoss: 1.5 }),
  });

describe("the data", () => {
  const unfaithful = [[ENTRIES[0][0], "Grace Hopper was born in 1906."]];
  const singles = (out: string) => JSON.stringify({ data: [{ in: "<head> Oslo <rel> country <tail> Norway", out }] });
  const rel2text = (out: string) => folderOf({ "train.json": singles(out), "dev.json": singles(out) });

  test.each([
    ["a file without splits", () => [tempFile("all.xml", xmlOf(ENTRIES))], /no train and dev splits/],
    ["no faithful train text", () => [release(unfaithful)], /No text in the train split of --data/],
    ["no faithful dev text", () => [release(ENTRIES, unfaithful)], /No text in the dev split of --data/],
    ["a folder that is not Rel2Text", () => [release(), folderOf()], /has no train\.json/],
    ["no faithful single", () => [release(), rel2text("Oslo is in Sweden.")], /of --rel2text/],
  ])("is refused for %s", async (_, paths, message) => {
    await expect(readTrainingData(...paths())).rejects.toThrow(message);
  });

  test("takes WebNLG's licence only from WebNLG", async () => {
    const singles = rel2text("Oslo is in Norway.");
    expect((await readTrainingData(release(), singles)).license).toBe("CC-BY-NC-SA-4.0");
    const open = { license: "Apache-2.0", names: ["Rel2Text, train", "graphtell's corpus, train"] };
    expect(await readTrainingData(undefined, singles)).toMatchObject(open);
  });

  test("is refused if the model can write none of it", async () => {
    const data = await readTrainingData(release(), rel2text("Oslo is in Norway."));
    expect(data.graphKeys).toHaveLength(ENTRIES.length + 1 + data.train.own.length);
    expect(() => requireUsable(data, ["."])).toThrow(/No text in the train split/);
  });
});

describe("the output folder", () => {
  test("is refused if it holds anything but a run", async () => {
    await expect(findRun(folderOf({ "notes.txt": "mine" }))).rejects.toThrow(/new or empty folder/);
    await expect(findRun(folderOf({ "run/settings.json": '{"format": 2}' }))).rejects.toThrow(/new folder/);
    await expect(findRun(tempFile("file", ""))).rejects.toThrow(/new folder/);
  });

  const record = { format: 1, fixed: {}, minutes: 1, templates: {} };

  test("gets its run beside it, whole or not at all, and loses a killed run's draft", async () => {
    const root = folderOf({ "mine.run-draft-killed/train.jsonl": "{" });
    const out = join(root, "mine");
    await expect(createRun(out, record, () => Promise.reject(new Error("full")))).rejects.toThrow("full");
    expect(await findRun(out)).toBeNull();
    await createRun(out, record, async () => {});
    expect([readdirSync(root), readdirSync(out)]).toEqual([["mine", "mine.run"], ["README.md"]]);
    expect(await findRun(`${out}/`)).toEqual(record);
    await expect(createRun(out, record, async () => {})).rejects.toThrow(/Another run/);
  });

  test("starts a new run once it is deleted, and its old one is set aside", async () => {
    const root = folderOf();
    const out = join(root, "mine");
    await createRun(out, record, async () => {});
    rmSync(out, { recursive: true });
    expect(await findRun(out)).toBeNull();
    await createRun(out, { ...record, minutes: 2 }, async () => {});
    expect([(await findRun(out)).minutes, readdirSync(root)]).toEqual([2, ["mine", "mine.run", "mine.run.old"]]);
  });
});

test.each([1, 4])("a LoRA of rank %i comes back from GGUF with its names, shapes, values and scale", async (rank) => {
  const folder = folderOf({ "config.json": JSON.stringify(CONFIG) });
  const [first, peft, second] = ["first.gguf", "peft", "second.gguf"].map((name) => join(folder, name));
  await convertAdapter(join(trainerOutput(rank), "peft"), first);
  await unpackAdapter(first, folder, peft);

  const unpacked = {};
  for (const [name, { shape, read }] of await listTensors(join(peft, "adapter_model.safetensors"), "invalid_adapter"))
    for await (const values of read()) unpacked[name] = { shape, values };
  // The fixture's values are multiples of 1/64, which half precision holds exactly.
  expect(unpacked).toEqual(factors(rank));
  const config = JSON.parse(readFileSync(join(peft, "adapter_config.json"), "utf8"));
  expect(config).toMatchObject({ r: rank, lora_alpha: 6, target_modules: MODULES });
  await convertAdapter(peft, second);
  expect(readFileSync(second).equals(readFileSync(first))).toBe(true);
});

test("a continued adapter inherits its parent's terms and adds to its record", async () => {
  const pack = (out, data, rest) =>
    packageAdapter({
      run: trainerOutput(),
      out,
      base: { name: "tiny", revision: null, fingerprint: "aa" },
      templates: readPrompts("bdmg"),
      data,
      ...rest,
    });
  const manifest = await pack(folderOf(), { names: ["A"], license: "Apache-2.0", graphKeys: ["c", "a"] });
  const [out, data] = [folderOf(), { names: ["B", "A"], license: "CC-BY-NC-SA-4.0", graphKeys: ["b", "c", "b"] }];

  expect(await pack(out, data, { parent: { manifest, graphKeys: ["a", "c"] } })).toMatchObject({
    license: "Apache-2.0 AND CC-BY-NC-SA-4.0",
    training: { data: ["A", "B"], steps: 6, examples: 80, minutes: 0.2, devLoss: 1.5 },
  });
  expect(readFileSync(join(out, "graphs.txt"), "utf8")).toBe("a\nb\nc\n");
  expect((await pack(folderOf(), data, { parent: { manifest, graphKeys: null } })).training.graphKeys).toBeNull();
  expect((await pack(folderOf(), data, { strength: 0.25 })).verifier.gain).toBe(4);
  const weakened = { manifest: { ...manifest, verifier: { gain: 4 } }, graphKeys: [] };
  expect((await pack(folderOf(), data, { parent: weakened })).verifier).toBeNull();
  const own = { ...data, license: null };
  const licenseOf = async (rest) => (await pack(folderOf(), own, rest)).license;
  expect(await licenseOf({})).toBeNull();
  expect(await licenseOf({ parent: { manifest, graphKeys: [] } })).toBe("Apache-2.0");
  expect(await licenseOf({ parent: { manifest, graphKeys: [] }, licenses: ["MIT", "apache-2.0"] })).toBe(
    "Apache-2.0 AND MIT",
  );
  const under = (license) => ({ parent: { manifest: { ...manifest, license }, graphKeys: [] }, licenses: ["A OR B"] });
  expect(await licenseOf(under("CC-BY-NC-4.0"))).toBe("CC-BY-NC-4.0 AND (A OR B)");
  expect(await licenseOf(under("C AND (A OR B)"))).toBe("C AND (A OR B)");
});

describe.skipIf(process.platform === "win32")("Python", () => {
  test("is reported when missing or too old", async () => {
    vi.stubEnv("GRAPHTELL_PYTHON", tempFile("python"));
    await expect(findPython()).rejects.toThrow(/Python 3\.11 or later.*was not found/);
    const old = tempFile("python", "#!/bin/sh\necho Python 3.9.2\n");
    chmodSync(old, 0o755);
    vi.stubEnv("GRAPHTELL_PYTHON", old);
    await expect(findPython()).rejects.toThrow(/is 3\.9\. Install/);
  });

  test("gets an environment once, and a set-up that was cut short is never used", async (context) => {
    const python = await findPython().catch(() => null);
    const canInstall = python && spawnSync(python.command, ["-c", "import ensurepip"]).status === 0;
    context.skip(!canInstall, "needs Python 3.11 or later, with venv");
    const wheel = zipSync({
      "tiny.py": strToU8("print('here')"),
      "tiny-1.dist-info/METADATA": strToU8("Metadata-Version: 2.1\nName: tiny\nVersion: 1\n"),
      "tiny-1.dist-info/WHEEL": strToU8("Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
      "tiny-1.dist-info/RECORD": strToU8(""),
    });
    const cache = folderOf();
    vi.stubEnv("GRAPHTELL_CACHE", cache);
    vi.stubEnv("PIP_NO_INDEX", "1");
    vi.stubEnv("PIP_FIND_LINKS", dirname(tempFile("tiny-1-py3-none-any.whl", wheel)));
    const requirements = tempFile("requirements.txt", "tiny==1\n");

    const stopping = new AbortController();
    let key = "";
    const stopInPip = (line: string) => {
      key ||= /python-[\d.]+-\w+/.exec(line)[0];
      if (line.includes("tiny")) stopping.abort();
    };
    await expect(
      withRequirements(python, requirements, { onNotice: stopInPip, signal: stopping.signal }),
    ).rejects.toThrow(/abort/);
    expect(existsSync(join(cache, "environments", key))).toBe(false);
    // What an outright kill leaves.
    mkdirSync(join(cache, "partial", key, "draft-killed/bin"), { recursive: true });
    writeFileSync(join(cache, "partial", key, "draft-killed/bin/python"), "");

    const command = await withRequirements(python, requirements, { onNotice() {} });
    expect(execFileSync(command, ["-m", "tiny"], { encoding: "utf8" })).toBe("here\n");
    expect(readdirSync(join(cache, "partial"))).toEqual([]);
    const onNotice = vi.fn();
    expect(await withRequirements(python, requirements, { onNotice })).toBe(command);
    expect(onNotice).not.toHaveBeenCalled();
  });
});
