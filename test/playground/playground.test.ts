import { once } from "node:events";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { startService } from "../../src/http/service.js";
import { launchChromium, needChromium } from "../support/chromium.js";
import { fakeEngine } from "../support/engine.js";

let browser;
beforeEach(async (context) => {
  needChromium(context);
  browser ??= await launchChromium();
});
afterAll(() => browser?.close());

const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 25 });

/** The page on a service of its own. Any outside request, script error or breach of its policy fails the test. */
async function open({ script, apiKey, ...device } = {}) {
  const service = await startService({
    host: "127.0.0.1",
    port: 0,
    apiKey,
    loadEngine: () => fakeEngine(script),
    log() {},
  });
  await service.ready;
  const page = await browser.newPage(device);
  page.setDefaultTimeout(60_000);
  const faults = [];
  await page.route(
    (url) => url.origin !== service.url,
    (route) => faults.push(route.request().url()) && route.abort(),
  );
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /status of 4\d\d/.test(message.text()) || faults.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    await service.drain();
    expect(faults).toEqual([]);
  });
  await page.goto(service.url);

  const texts = (selector) => page.locator(selector).allTextContents();
  const status = async () => (await texts("#text-status"))[0];
  // Cytoscape leaves its instance on the container.
  const edges = (selector) =>
    page.$eval(
      "#facts .drawing",
      ({ _cyreg: { cy } }, which) => cy.edges(which).map((it) => it.data("label")),
      selector,
    );
  async function describe(triples) {
    if (triples) await page.fill("#graph", JSON.stringify(triples));
    await page.click("text='Describe'");
  }
  return { page, texts, status, edges, describe };
}

const ADA = [
  ["Ada", "home", "London"],
  ["Ada", "father", "Byron"],
  ["Ada", "friend", "Babbage"],
];

test("sentences and facts light each other up, and an edited text is marked", async () => {
  const { page, texts, status, edges, describe } = await open();
  await describe(ADA);
  await soon(status).toMatch(/^Verified/);
  expect(await texts(".sentence")).toEqual([
    "Ada has home London and Ada has father Byron.",
    "Ada has friend Babbage.",
  ]);

  await page.hover(".sentence >> nth=0");
  expect(await edges(".lit")).toEqual(["home", "father"]);
  const { x, y } = await page.$eval("#facts .drawing", ({ _cyreg: { cy } }) =>
    cy.$("[label='Babbage']").renderedPosition(),
  );
  await page.hover("#facts .drawing", { position: { x, y } });
  await soon(() => texts(".sentence.lit")).toEqual(["Ada has friend Babbage."]);

  await page.click("#edit");
  await page.fill("#draft", "Ada has home London and Ada has father Byron. Ada has friend Darwin.");
  await page.click("#verify");
  await soon(status).toBe("Not verified: 1 fact not stated, 1 unsupported phrase.");
  expect(await texts("mark")).toEqual(["Darwin"]);
  expect(await texts(".items .bad")).toEqual([expect.stringMatching(/^Ada friend Babbage✗ not stated/)]);
  expect(await edges(".bad")).toEqual(["friend"]);
});

test("every example is read, a dropped file too, and a bad graph gets the service's message", async () => {
  const { page, texts } = await open();
  const read = () => page.textContent("#read-status");
  for (const [name, facts] of Object.entries({ Turtle: 7, CSV: 5, Table: 8, JSON: 6 })) {
    await page.click(`.examples >> text='${name}'`);
    await soon(read).toBe(`Read ${facts} facts.`);
  }
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    const utf16 = Uint16Array.from("\ufeffZoë\thome\tKöln\n", (character) => character.charCodeAt(0));
    transfer.items.add(new File([utf16], "people.tsv"));
    return transfer;
  });
  await page.dispatchEvent("#graph", "drop", { dataTransfer });
  await soon(() => texts(".items li")).toEqual(["Zoë home Köln"]);

  await page.fill("#graph", '[["Ada", "home"]]');
  await soon(() => texts("#read-status[data-kind=error]")).toEqual([expect.stringContaining("has 2 items, not 3")]);
  expect(await texts(".items li")).toEqual([]);
});

test("markup in a label stays text", async () => {
  const { page, texts, status, describe } = await open();
  const markup = "<img src=x><b>Ada</b>";
  await describe([[markup, "motto", "<i>Onward</i>"]]);
  await soon(status).toMatch(/erified/);
  expect(await texts("#facts .prose")).toEqual([`${markup} has motto <i>Onward</i>.`]);
  expect((await texts(".items li"))[0]).toContain(`${markup} motto <i>Onward</i>`);
  expect(await page.locator("main :is(img, b, i)").count()).toBe(0);
});

test("a large graph is shown a page at a time, its text arrives as written, and Stop ends the work", async () => {
  let waiting;
  const onRead = (source, signal) => /Town(?!0\b)\d\d/.test(source) && once((waiting = signal), "abort");
  const { page, texts, status, edges, describe } = await open({ script: { onRead } });
  const rows = Array.from({ length: 6000 }, (_, i) => `Person${i},home,Town${i}\n`).join("");
  await page.setInputFiles("#file", { name: "people.csv", mimeType: "text/csv", buffer: Buffer.from(rows) });
  await soon(() => texts("#facts .pager span")).toEqual(["1 to 24 of 6000"]);
  await page.click("#facts >> text='Next'");
  expect((await texts(".items li"))[0]).toBe("Person24 home Town24");
  expect([(await edges("*")).length, await page.inputValue("#graph")]).toEqual([24, ""]);

  await describe();
  await page.hover(".sentence >> nth=0");
  expect((await texts(".items .lit"))[0]).toBe("Person0 home Town0");
  await soon(() => waiting?.aborted).toBe(false);
  await page.click("#facts .stop");
  expect(await status()).toBe("Stopped.");
  await soon(() => waiting.aborted).toBe(true);
});

test("with a key, on a phone's screen and by keyboard alone, a story shows its paths", async () => {
  const { page, texts } = await open({ apiKey: "sesame", viewport: { width: 360, height: 700 } });
  for (const [prompt, key] of [
    ["needs its key", "wrong"],
    ["was refused", "sesame"],
  ]) {
    await page.waitForSelector(`#key-form:has-text('${prompt}')`);
    await page.keyboard.type(`${key}\n`);
  }
  await soon(() => page.textContent("#read-status")).toBe("Read 6 facts.");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await page.press("#facts-tab", "ArrowRight");
  await page.fill("#topic", "The dog barked.");
  await page.fill("[name=seed]", "3");
  await page.keyboard.press("Enter");
  await soon(() => texts("#story .status")).toEqual(["Seed 3 gives this story again."]);
  const { sentences } = await (await fakeEngine()).story({ topic: await page.inputValue("#topic"), seed: 3 });
  expect(await texts("#story .sentence")).toEqual(sentences.map(({ text }) => text));

  await page.press("#story select", "Tab");
  expect((await texts("#story .items .lit"))[0]).toContain(sentences[0].paths[0].concepts.join(" → "));
  await page.keyboard.press("Tab");
  await page.keyboard.press("End");
  expect(await texts("#story .sentence.lit")).toEqual([sentences.findLast(({ paths }) => paths.length > 0).text]);
});
