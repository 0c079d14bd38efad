import { expect, test } from "vitest";
import { GraphtellError } from "../../src/core/errors.js";
import { fakeEngine } from "../support/engine.js";
import { open, soon, useBrowser } from "./support.js";

useBrowser();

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
  await page.waitForSelector("#story select");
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

test("a few words are a title, and a step of the plan can be changed", async () => {
  const { page, texts } = await open();
  await page.click("#story-tab");
  await page.fill("#topic", "dog park");
  await page.click("#story .primary");
  await soon(() => page.textContent("#story .status")).toMatch(/^Seed/);
  const before = await texts("#story .sentence");
  expect(await page.textContent("#story .prose")).toBe(`dog park\n\n${before.join(" ")}`);

  await page.fill("#story .plan input >> nth=3", "treasure");
  await page.keyboard.press("Enter");
  await soon(() => texts("#story .sentence")).toEqual([...before.slice(0, 3), expect.stringContaining("treasure")]);
});

test("an absent ConceptNet is not offered, and a story outlasts a failure, an example and a reload", async () => {
  const storyDigest = () => Promise.reject(new GraphtellError("invalid_request", "ConceptNet is not installed."));
  const { page, texts } = await open({ loadEngine: async () => Object.assign(await fakeEngine(), { storyDigest }) });
  await Promise.all([page.waitForResponse(/offers/), page.click("#story-tab")]);
  await page.fill("#topic", "The dog barked.");
  await page.click("#story .primary");
  await soon(() => page.textContent("#story .status")).toMatch(/^Seed/);
  expect(await page.isVisible("#story select")).toBe(false);
  const story = await texts("#story .sentence");
  expect(story).toHaveLength(4);

  await page.click("#story .examples >> text='Cake'");
  await page.fill("[name=domain]", "absent");
  await page.click("#story .primary");
  await soon(() => page.textContent("#story .status")).toMatch(/no such domain/);
  await page.reload();
  await page.click("text='Bring back your opening'");
  expect([await page.inputValue("#topic"), await page.inputValue("[name=domain]")]).toEqual([
    "The dog barked.",
    "absent",
  ]);
  expect(await texts("#story .sentence")).toEqual(story);
});
