import { expect, test } from "vitest";
import { ADA, ADA_TEXT, open, PHONE, soon, useBrowser } from "./support.js";

useBrowser();

test("sentences and facts light each other up, and a chosen sentence stays so while the mouse roams", async () => {
  const { page, texts, status, edges, placeOf, describe } = await open();
  await describe(ADA);
  await soon(status).toMatch(/^Verified/);
  await page.hover(".sentence >> nth=1");
  expect(await edges(".lit")).toEqual(["friend"]);

  await page.click(".sentence >> nth=0");
  await page.hover("#facts .canvas", { position: await placeOf("Babbage") });
  await soon(() => texts(".sentence.lit")).toEqual([ADA_TEXT[1]]);
  expect(await texts(".sentence.chosen")).toEqual([ADA_TEXT[0]]);
  await page.hover("#facts .canvas", { position: { x: 3, y: 3 } });
  await soon(() => edges(".lit")).toEqual(["home", "father"]);
  await page.hover("h1");
  expect([await texts(".sentence.lit"), await edges(".lit")]).toEqual([[ADA_TEXT[0]], ["home", "father"]]);
  await page.keyboard.press("Escape");
  expect(await texts(".lit, .chosen")).toEqual([]);
});

test("on a phone, seven rows are drawn large enough to read, and stay still under a finger", async () => {
  const { page, texts, status, edges, placeOf, describe } = await open(PHONE);
  const rows = [..."ABCDEFG"].map((letter, i) => `Lamp ${letter},Alloy${i},Shade${i},Maker${i}`);
  await page.fill("#graph", ["Product,Material,Colour,Maker", ...rows].join("\n"));
  await page.selectOption("#format", "table");
  await describe();
  await soon(status).toMatch(/^Verified/);
  const view = () =>
    page.$eval("#facts .canvas", (it) => ({
      zoom: it._cyreg.cy.zoom(),
      ...it._cyreg.cy.pan(),
      scrolled: it.parentElement.scrollTop,
    }));

  const sentence = page.locator(".sentence", { hasText: "Shade6" });
  await sentence.tap();
  expect(await edges(".lit")).toContain("colour");
  const before = await view();
  // The smallest labels are 11.5 px before zooming.
  expect(before.zoom * 11.5).toBeGreaterThan(10);
  expect(before.scrolled).toBeGreaterThan(0);

  await page.tap("#facts .canvas", { position: await placeOf("Shade6", true) });
  await soon(() => texts(".items .lit > :first-child")).toEqual(["Lamp G colour Shade6"]);
  expect(await texts(".sentence.lit")).toEqual([await sentence.textContent()]);
  expect(await view()).toEqual(before);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
