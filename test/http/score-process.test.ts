import { fork } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";

test("the scoring process answers although it is sent SIGTERM", async () => {
  const signalOnceListening = `process.on("newListener", (name) => name === "message" && process.kill(process.pid))`;
  const execArgv = ["--import", "tsx", "--import", `data:text/javascript,${encodeURIComponent(signalOnceListening)}`];
  const child = fork(new URL("../../src/http/score-process.ts", import.meta.url), {
    execArgv,
    serialization: "advanced",
  });
  child.send({ body: { bytes: Buffer.from("{}") }, options: {} });
  const [reply] = await Promise.race([once(child, "message"), once(child, "close")]);
  expect(reply).toMatchObject({ error: { code: "invalid_request" } });
}, 60_000);
