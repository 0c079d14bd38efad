import { execFile, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { createApp } from "../../src/http/app.js";
import { jobRoutes } from "../../src/http/job-routes.js";
import { openApiDocument } from "../../src/http/openapi.js";
import { openJobs } from "../../src/jobs/queue.js";
import { launchChromium, needChromium } from "../support/chromium.js";
import { fakeEngine } from "../support/engine.js";
import { needPython } from "../support/python.js";
import { tempFile } from "../support/temp-file.js";
import { ready } from "./support.js";

const operations = Object.entries(openApiDocument(false).paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ route: `${method.toUpperCase()} ${path}`, path, operation })),
);

async function withJobs(options = {}) {
  const folder = dirname(tempFile("empty", ""));
  const faults = [];
  const jobs = await openJobs({ folder, engine: fakeEngine, onFault: (fault) => faults.push(fault) });
  onTestFinished(() => jobs.close());
  return { folder, faults, ...(await ready(fakeEngine, { jobRoutes: jobRoutes(jobs), ...options })) };
}

test("the document has every route but the pages", () => {
  const { routes } = createApp({ logger: pino(), stopping: new AbortController().signal, jobRoutes: jobRoutes({}) });
  const served = routes
    .filter(({ method, path }) => method !== "ALL" && !/^\/($|docs|playground|openapi)/.test(path))
    .map(({ method, path }) => `${method} ${path.replace(":id", "{id}")}`);
  expect(new Set(operations.map(({ route }) => route))).toEqual(new Set(served));
});

test("every example in the document works", async () => {
  const { post } = await withJobs();
  const examples = operations.flatMap(({ path, operation }) =>
    Object.entries(operation.requestBody?.content ?? {}).map(([type, { example }]) => ({ path, type, example })),
  );
  expect(examples.length).toBeGreaterThan(5);
  for (const { path, type, example } of examples) {
    expect((await post(path, example, { headers: { "content-type": type } })).ok, `${path} ${type}`).toBe(true);
  }
});

test("the viewer's files all come from the service", async () => {
  const { url } = await ready();
  const page = await fetch(`${url}/docs`);
  expect(page.headers.get("content-security-policy")).toContain("default-src 'self'");
  const links = [...(await page.text()).matchAll(/(?:src|href)="([^"]+)"/g)].map(([, link]) => new URL(link, page.url));
  expect(links.map(({ origin }) => origin)).toEqual(Array(4).fill(url));
  for (const link of links) {
    const response = await fetch(link);
    expect([response.status, (await response.arrayBuffer()).byteLength > 0]).toEqual([200, true]);
  }
});

test("the viewer sends a route's example as it stands, and makes no outside request", async (context) => {
  needChromium(context);
  const { url } = await ready();
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const outside = [];
  await page.route(
    ({ origin }) => origin !== url,
    (route) => outside.push(route.request().url()) && route.abort(),
  );
  await page.goto(`${url}/docs`);
  const answered = page.waitForResponse((response) => response.request().method() === "POST");
  for (const button of [".opblock-summary-control", ".try-out__btn", ".execute"]) {
    await page.click(`#operations-default-kgToText ${button}`);
  }
  const response = await answered;
  expect([response.url(), response.status(), outside]).toEqual([`${url}/kg-to-text`, 200, []]);
});

test("schemathesis finds no 500, and no reply that the document does not describe", async (context) => {
  const python = needPython(context);
  const found = spawnSync(python, ["-c", "import importlib.util as u; exit(not u.find_spec('schemathesis'))"]);
  context.skip(found.status !== 0, "needs schemathesis: pip install -r .ci/requirements.txt");
  const { url, folder, faults, logged } = await withJobs({ apiKey: "sesame" });
  const checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance";
  const args = [
    ...["run", `${url}/openapi.json`, "--header", "Authorization: Bearer sesame", "--checks", checks],
    ...["--phases", "fuzzing", "--seed", "1", "--max-examples", process.env.CONTRACT_EXAMPLES ?? "12"],
    ...["--suppress-health-check", "all", "--request-timeout", "60", "--no-shrink", "--no-color"],
    // Each score starts a process, and the examples' test sends one.
    ...(process.env.CONTRACT_EXAMPLES ? [] : ["--exclude-path", "/score"]),
  ];
  const main = "from schemathesis.cli import schemathesis; schemathesis()";
  const run = await promisify(execFile)(python, ["-c", main, ...args], { cwd: folder }).catch((failed) => failed);
  expect(run.code, run.stdout + run.stderr).toBeUndefined();
  const statuses = new Set(logged().map(({ status }) => status));
  expect([...statuses]).toEqual(expect.arrayContaining([200, 400, 404]));
  expect([...faults, ...logged().filter(({ level }) => level === "error")]).toEqual([]);
});
