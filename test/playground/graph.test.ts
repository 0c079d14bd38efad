import { expect, test } from "vitest";
import { ADA, ADA_TEXT, open, soon, useBrowser } from "./support.js";

useBrowser();

test("every example is read, a dropped file too, and a bad graph gets the service's message", async () => {
  const { page, texts, read, facts } = await open();
  for (const [name, count] of Object.entries({ Turtle: 7, CSV: 5, Table: 8, JSON: 6 })) {
    await page.click(`.examples >> text='${name}'`);
    await soon(read).toBe(`Read ${count} facts.`);
  }
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    const utf16 = Uint16Array.from("\ufeffZoë\thome\tKöln\n", (character) => character.charCodeAt(0));
    transfer.items.add(new File([utf16], "people.tsv"));
    return transfer;
  });
  await page.dispatchEvent("#graph", "drop", { dataTransfer });
  await soon(facts).toEqual(["Zoë home Köln"]);

  await page.fill("#graph", '[["Ada", "home"]]');
  await soon(() => texts("#read-status[data-kind=error]")).toEqual([expect.stringContaining("has 2 items, not 3")]);
  expect(await texts(".items li")).toEqual([]);
});

test("a format goes with the graph that it was chosen for, and stays through an edit", async () => {
  const { page, read, facts } = await open();
  await page.click(".examples >> text='Table'");
  await page.press("#graph", "Control+End");
  await page.keyboard.insertText("\nDune Rug,wool,red,3 kg,60 EUR");
  await soon(read).toBe("Read 12 facts.");
  expect(await page.inputValue("#format")).toBe("table");

  await page.fill("#graph", "subject,predicate,object\nOslo,country,Norway");
  await soon(facts).toEqual(["Oslo country Norway"]);
  expect(await page.inputValue("#format")).toBe("");
});

test("one row or entity is picked, even from a graph that is too large as a whole", async () => {
  const { page, read, facts, texts, describe, openFile } = await open();
  await page.fill("#graph", JSON.stringify([...ADA, ["Byron", "work", "Manfred"]]));
  await soon(read).toBe("Read 4 facts.");
  expect(await page.$$eval("#entities option", (all) => all.map(({ value }) => value))).toEqual(["Ada", "Byron"]);
  await page.fill("#entity", "Byron");
  await soon(read).toBe("Read 1 fact about Byron.");
  await describe();
  await soon(() => texts(".sentence")).toEqual(["Byron has work Manfred."]);
  await page.selectOption("#depth", "1");
  await soon(facts).toEqual(["Byron work Manfred", "Ada father Byron"]);

  const rows = Array.from({ length: 10_001 }, (_, i) => `Person${i},home,Town${i}\n`);
  await openFile("people.csv", `subject,predicate,object\n${rows.join("")}`);
  await soon(read).toMatch(/10,001 triples.*name one row or entity/);
  await page.fill("#entity", "Person7");
  await page.press("#entity", "Tab");
  await soon(facts).toEqual(["Person7 home Town7"]);
});

test("the lines are numbered, and an error leads to its line", async () => {
  const { page } = await open();
  const rows = Array.from({ length: 40 }, (_, i) => (i === 29 ? "oops," : `["A${i}", "next", "A${i + 1}"],`));
  await page.fill("#graph", `[\n${rows.join("\n")}\n["A", "next", "B"]]`);
  await page.click("text='Go to line 31'");
  expect(await page.$eval("#graph", (it) => it.value.slice(it.selectionStart, it.selectionEnd))).toBe("oops,");
  expect((await page.textContent(".gutter")).split("\n").map(Number)).toEqual(
    Array.from({ length: 42 }, (_, i) => i + 1),
  );
  const scrolled = (selector) => page.$eval(selector, ({ scrollTop }) => scrollTop);
  expect(await scrolled("#graph")).toBeGreaterThan(0);
  await soon(() => scrolled(".gutter")).toBe(await scrolled("#graph"));
});

test("neither an example nor a file loses a graph, and a reload loses nothing", async () => {
  const { page, texts, status, read, facts, describe, openFile } = await open();
  await page.fill("#graph", JSON.stringify(ADA));
  await page.click(".examples >> text='Turtle'");
  await page.click(".examples >> text='CSV'");
  await openFile("people.tsv", Buffer.from("\ufeffZoë\thome\tKöln\n", "utf16le"));
  await soon(facts).toEqual(["Zoë home Köln"]);
  await page.reload();
  await soon(facts).toEqual(["Zoë home Köln"]);

  await page.click("text='Bring back your graph'");
  await describe();
  await soon(status).toMatch(/^Verified/);
  await page.reload();
  await soon(read).toBe("Read 3 facts.");
  expect([await status(), await texts(".sentence")]).toEqual([expect.stringMatching(/^Verified/), ADA_TEXT]);
  await page.hover(".sentence >> nth=1");
  expect(await texts(".items .lit .state")).toEqual(["✓ in sentence 2"]);

  await page.click("text='Bring back your graph'");
  await soon(facts).toEqual(["Zoë home Köln"]);
});

test("a file past the limit replaces nothing, and the browser asks before it leaves what cannot be kept", async () => {
  const { page, read } = await open();
  await soon(read).toBe("Read 6 facts.");
  await page.$eval("#file", (chooser) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(8 * 2 ** 20 + 1)], "huge.csv"));
    Object.assign(chooser, { files: transfer.files }).dispatchEvent(new Event("change"));
  });
  expect(await read()).toMatch(/^huge\.csv is larger than the limit of 8 MiB/);
  expect(await page.inputValue("#graph")).toContain("Ada Lovelace");

  await page.evaluate(() => {
    for (let size = 2 ** 23; size > 8; size /= 2) {
      try {
        sessionStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // Smaller pieces fill what is left.
      }
    }
  });
  await page.click("h1");
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
  await page.reload();
  expect(asked).toEqual(["beforeunload"]);
});

test("a file that cannot be read as it is gets its name in the error, and a button for each fix", async () => {
  const { page, texts, read, facts, openFile } = await open();
  await openFile("staff.csv", Buffer.from("subject,predicate,object\nZo\xeb,fee,\x8040\n", "latin1"));
  await soon(read).toBe("staff.csv is not utf-8 text.");
  await page.click("#fixes >> text=/Windows-1252/");
  await soon(facts).toEqual(["Zoë fee €40"]);
  await page.press("#graph", "Control+End");
  await page.keyboard.insertText("Zoë,home,Köln");
  await soon(facts).toEqual(["Zoë fee €40", "Zoë home Köln"]);

  await openFile("jobs.csv", "Ada Roe,Bo Lee,works for\nCy Tan,Bo Lee,works for\n");
  await soon(read).toBe("jobs.csv, line 1: no header says which column is the predicate.");
  expect(await texts("#fixes button")).toEqual(["It is the second", "It is the third", "Go to line 1"]);
  await page.click("text='It is the third'");
  await soon(facts).toEqual(["Ada Roe works for Bo Lee", "Cy Tan works for Bo Lee"]);
  expect(await page.inputValue("#format")).toBe("edges");
});
