import { readFile } from "node:fs/promises";
import { afterAll, beforeEach, expect, onTestFinished } from "vitest";
import { startService } from "../../src/http/service.js";
import { launchChromium, needChromium } from "../support/chromium.js";
import { fakeEngine } from "../support/engine.js";

let browser;

export function useBrowser() {
  beforeEach(async (context) => {
    needChromium(context);
    browser ??= await launchChromium();
  });
  afterAll(() => browser?.close());
}

export const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 25 });

/** The page on a service of its own. Any outside request, script error or breach of its policy fails the test. */
export async function open({ script, loadEngine = () => fakeEngine(script), apiKey, ...device } = {}) {
  const service = await startService({
    host: "127.0.0.1",
    port: 0,
    apiKey,
    loadEngine,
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
  page.on("console", (message) => /status of [45]\d\d/.test(message.text()) || faults.push(message.text()));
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
      "#facts .canvas",
      ({ _cyreg: { cy } }, which) => cy.edges(which).map((it) => it.data("label")),
      selector,
    );
  async function describe(triples) {
    if (triples) await page.fill("#graph", JSON.stringify(triples));
    await page.click("text='Describe'");
  }
  const read = () => page.textContent("#read-status");
  const facts = () => texts("#facts .items li > :first-child");
  /** Where a node is in the drawing, or a point on the edge that reaches it, under the edge's label. */
  const placeOf = (label, isEdge = false) =>
    page.$eval(
      "#facts .canvas",
      ({ _cyreg: { cy } }, [wanted, before]) => {
        const { x1, y1, w, h } = cy
          .nodes()
          .filter((node) => node.data("label") === wanted)
          .renderedBoundingBox();
        return { x: before ? x1 - 20 : x1 + w / 2, y: y1 + h / 2 };
      },
      [label, isEdge],
    );
  const openFile = (name, content, chooser = "#file") =>
    page.setInputFiles(chooser, { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  async function verify(text) {
    await page.click("#edit");
    await page.fill("#draft", text);
    await page.click("#verify");
  }
  async function downloaded(button) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
    return readFile(await download.path(), "utf8");
  }
  return { page, texts, status, read, facts, edges, placeOf, describe, verify, openFile, downloaded };
}

export const ADA = [
  ["Ada", "home", "London"],
  ["Ada", "father", "Byron"],
  ["Ada", "friend", "Babbage"],
];
export const ADA_TEXT = ["Ada has home London and Ada has father Byron.", "Ada has friend Babbage."];
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
