import { fork } from "node:child_process";
import { expect, test, vi } from "vitest";
import { READERS } from "../../src/http/readers.js";
import { eventually, ready, triples } from "./support.js";

vi.mock("node:child_process", { spy: true });

test("even a small graph file is parsed outside the service, and again alone if the shared reader ends", async () => {
  const service = await ready();
  const inService = vi.spyOn(READERS, "triples");
  const read = async () => {
    const response = await service.post("/triples?format=csv", "subject,predicate,object\nOslo,country,Norway");
    return (await response.json()).triples;
  };
  const oslo = [{ subject: "Oslo", object: "Norway" }];

  expect((await service.post("/kg-to-text", { triples })).status).toBe(200);
  expect(fork).not.toHaveBeenCalled();
  const interrupted = read();
  await eventually(() => expect(fork).toHaveBeenCalledOnce());
  vi.mocked(fork).mock.results[0].value.kill("SIGKILL");
  expect([await interrupted, await read(), await read()]).toMatchObject([oslo, oslo, oslo]);
  expect(fork).toHaveBeenCalledTimes(3);
  expect(inService).not.toHaveBeenCalled();
});
