import { once } from "node:events";
import { expect, test } from "vitest";
import { GraphtellError } from "../../src/core/errors.js";
import { ADA, ADA_TEXT, open, soon, useBrowser } from "./support.js";

useBrowser();

test("an edited text shows each fault with its message and place, and an answer may leave facts out", async () => {
  const { page, texts, status, edges, describe, verify } = await open();
  await describe(ADA);
  await soon(status).toBe("Verified: every fact is stated, and nothing else was found.");
  expect(await texts(".items .reading")).toEqual(
    ADA.map(([, , object]) => expect.stringMatching(`Ada.*${object}|${object}.*Ada`)),
  );

  await verify("Ada has home London. Ada has friend Darwin.");
  await soon(status).toBe("Not verified: 2 faults.");
  expect(await texts("mark")).toEqual(["Darwin"]);
  expect(await texts(".faults li")).toEqual([
    expect.stringMatching(/Darwin.*Babbage/),
    expect.stringContaining("Byron"),
  ]);
  expect(await texts(".items .state")).toEqual(["✓ in sentence 1", "✗ not stated", "✗ value changed"]);
  expect(await edges(".bad")).toEqual(["father", "friend"]);
  await page.click(".faults li >> nth=0");
  expect([await texts(".sentence.lit"), await edges(".lit")]).toEqual([["Ada has friend Darwin."], ["friend"]]);

  await page.click("#edit");
  await page.fill("#draft", "Ada has home London.");
  await page.selectOption("#coverage", "any");
  await page.click("#verify");
  await soon(status).toBe("Verified: all that it says is supported. It states 1 of 3 facts.");
  expect(await texts(".items .state")).toEqual(["✓ in sentence 1", "not used", "not used"]);
});

test("a pasted request's glossary is used, a frame is corrected, and the glossary is saved and opened", async () => {
  // A model that always fails leaves the plain readings.
  const { page, texts, status, describe, downloaded, openFile } = await open({ script: { sentence: () => "Zorro." } });
  const frame = (predicate) => page.locator(`.frames li:has(span:text-is('${predicate}'))`);
  const example = (predicate) => () => frame(predicate).locator(".example").textContent();
  const glossary = { home: "{subject} lives in {object}" };
  await page.fill("#graph", JSON.stringify({ triples: ADA.slice(0, 2), glossary }));
  await soon(example("home")).toBe("Ada lives in London.");

  await frame("father").locator("input").fill("was fathered");
  await soon(() => texts("#wording .status[data-kind=error]")).toEqual([expect.stringContaining("{subject}")]);
  await page.reload();
  await frame("father").locator("input").fill("{object} fathered {subject}");
  await soon(example("father")).toBe("Byron fathered Ada.");
  await describe();
  await soon(status).toMatch(/^Verified/);
  expect((await texts(".sentence.template")).sort()).toEqual(["Ada lives in London.", "Byron fathered Ada."]);
  expect(await texts("#text .notes li")).toContainEqual(expect.stringContaining("In 2 sentences"));
  const saved = await downloaded("#save-glossary");
  expect(JSON.parse(saved)).toEqual({ ...glossary, father: "{object} fathered {subject}" });

  await frame("father").locator("input").fill("");
  expect(await status()).toMatch(/^The wording has changed/);
  await soon(example("father")).not.toContain("fathered");
  await openFile("list.json", "[1]", "#glossary-file");
  await soon(() => page.textContent("#wording .status")).toMatch(/^list\.json is not a glossary/);
  await openFile("glossary.json", saved, "#glossary-file");
  await soon(example("father")).toBe("Byron fathered Ada.");
});

test("a text is copied and downloaded with its citations", async () => {
  const { page, status, describe, downloaded } = await open({ permissions: ["clipboard-read", "clipboard-write"] });
  const triples = ADA.map(([subject, predicate, object], at) => ({ subject, predicate, object, id: `t${at + 1}` }));
  const glossary = Object.fromEntries(ADA.map(([, predicate]) => [predicate, `{subject} has ${predicate} {object}`]));
  await describe({ triples, glossary });
  await soon(status).toMatch(/^Verified/);
  const expected = `Ada has home London and Ada has father Byron. [1, 2] Ada has friend Babbage. [3]

[1] Ada has home London. (id: t1)
[2] Ada has father Byron. (id: t2)
[3] Ada has friend Babbage. (id: t3)

Verified: every fact is stated, and nothing else was found.
`;
  expect(await downloaded("#download")).toBe(expected);
  await page.click("#copy");
  await soon(() => page.evaluate(() => navigator.clipboard.readText())).toBe(expected);
  expect(JSON.parse(await downloaded("#download-json"))).toMatchObject({ text: ADA_TEXT.join(" "), verified: true });

  await describe({ triples, check: false });
  await soon(status).toMatch(/^Unchecked/);
});

test("Describe keeps a typed draft, and a failed one keeps the last text", async () => {
  let breaksAt;
  const onRead = (source) => {
    if (breaksAt?.test(source)) throw new GraphtellError("model_unavailable", "The model has stopped.");
  };
  const { page, texts, status, describe } = await open({ script: { onRead } });
  await page.click("#edit");
  await page.fill("#draft", "My own words.");
  await page.reload();
  await describe(ADA);
  await soon(() => texts(".sentence")).toEqual(ADA_TEXT);
  await soon(status).toMatch(/^Verified/);

  // Before the first sentence, and then after some.
  const people = Array.from({ length: 40 }, (_, i) => [`Person${i}`, "home", `Town${i}`]);
  for (breaksAt of [/./, /Town39/]) {
    await describe(people);
    await soon(status).toBe("The model has stopped.");
    expect(await page.textContent("#facts .prose")).toBe(ADA_TEXT.join(" "));
  }
  await page.click("text='Bring back your draft'");
  expect(await page.inputValue("#draft")).toBe("My own words.");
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
  const { page, texts, status, edges, describe, openFile } = await open({ script: { onRead } });
  const rows = Array.from({ length: 6000 }, (_, i) => `Person${i},home,Town${i}\n`).join("");
  await openFile("people.csv", `subject,predicate,object\n${rows}`);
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
