import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { runBatch } from "../../src/jobs/batch.js";
import { jsonLines, notingEngine, request, requests } from "../jobs/support.js";
import { tempFile } from "../support/temp-file.js";

async function batch(given, output, options = {}) {
  const [input, asked] = [tempFile("in.jsonl", jsonLines(given)), []];
  await runBatch({ input, output, task: "text", loadEngine: () => notingEngine(asked), ...options });
  return { asked, rows: Papa.parse(readFileSync(output, "utf8"), { header: true, skipEmptyLines: true }).data };
}

test("an output that ends in .csv is CSV, in which no cell is a formula", async () => {
  const given = [request("Tórshavn"), { ...request("B"), id: '=1+1,"x"\n2' }, { id: "bad", triples: [] }];
  expect((await batch(given, tempFile("texts.CSV"))).rows).toEqual([
    { id: "Tórshavn", text: expect.stringMatching(/^Tórshavn.*Oslo\.$/), verified: "true", warnings: "", error: "" },
    expect.objectContaining({ id: '\'=1+1,"x"\n2' }),
    { id: "bad", text: "", verified: "", warnings: "", error: expect.stringContaining("no triples") },
  ]);
});

test("it resumes, is reused, and starts again once it is deleted", async () => {
  const output = tempFile("texts.csv");
  await batch(requests(2), output);
  expect(await batch(requests(3), output)).toMatchObject({ asked: ["Shop2"], rows: { length: 3 } });
  const changed = [request("New"), request("Shop1")];
  await expect(batch(changed, output)).rejects.toThrow(`add --reuse ${output}.`);
  const rows = [{ id: "New" }, { id: "Shop1" }];
  expect(await batch(changed, output, { reuse: output })).toMatchObject({ asked: ["New"], rows });
  rmSync(output);
  expect((await batch([request("Other")], output)).rows).toMatchObject([{ id: "Other" }]);
});

test("JSON Lines under that name carry on as CSV, and another's CSV is left alone", async () => {
  const lines = tempFile("texts.jsonl");
  await batch(requests(2), lines);
  const output = tempFile("texts.csv", readFileSync(lines));
  expect(await batch(requests(3), output)).toMatchObject({ asked: ["Shop2"], rows: { length: 3 } });

  writeFileSync(output, "sku,price\n");
  await expect(batch(requests(3), output)).rejects.toThrow("was left as it is");
  expect(readFileSync(output, "utf8")).toBe("sku,price\n");
});

test("an interrupted first run is not taken for a deleted sheet", async () => {
  const output = tempFile("texts.csv");
  const stopAt = (count) => () => ({ update: (done) => done < count || expect.unreachable("cut"), stop() {} });
  await expect(batch(requests(4), output, { startProgress: stopAt(1) })).rejects.toThrow("cut");
  await expect(batch(requests(4), output, { startProgress: stopAt(4) })).rejects.toThrow("cut");
  await expect(batch(requests(1), output)).rejects.toThrow("Cannot resume");
  await expect(batch(requests(4), output, { defaults: { beams: 1 } })).rejects.toThrow("Cannot resume");
  expect(await batch(requests(4), output)).toMatchObject({ asked: ["Shop3"], rows: { length: 4 } });
});

test.skipIf(process.platform === "win32")("the lines beside a private sheet are private", async () => {
  const output = tempFile("texts.csv", "");
  chmodSync(output, 0o600);
  await batch(requests(1), output);
  expect([output, `${output}.jsonl`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
});
