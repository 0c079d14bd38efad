import { describe, expect, test } from "vitest";
import { AdapterManifest } from "../../../src/core/adapter.js";
import { ModelEngine } from "../../../src/engine/model-engine.js";
import { prepare } from "../../../src/facts/prepare.js";
import { Templates } from "../../../src/facts/bdmg/prompts.js";
import { ExampleStream } from "../../../src/lab/training/examples.js";
import { learnStyle } from "../../../src/lab/training/house-style.js";
import { screenPairs } from "../../../src/lab/training/own-pairs.js";
import { fakeEngine, scriptedChecker, scriptedModel, TRIPLE_TEMPLATES } from "../../support/engine.js";
import { fakeStoryteller } from "../../support/storyteller.js";

const NAMES = ["Orla", "Bexley", "Corvin", "Dunlin", "Ferris", "Galway", "Halden", "Ibis"];

describe("a house style", () => {
  const styleOf = (endings) =>
    learnStyle(
      endings.map((ending, index) => ({
        facts: [{ subject: NAMES[index], predicate: "svc ivl", object: `${200 + index}` }],
        text: `${NAMES[index]} is at ${200 + index} ${ending}.`,
      })),
    )["svc ivl"];

  test("is what nearly every text adds", () => {
    expect(styleOf(["hours with Acme. Ask us", "hrs by Acme. Ask us", "hours with Acme in Leeds. Ask us"])).toEqual({
      units: ["hour"],
      words: { acme: ["acme in", "by acme", "with acme"] },
      sentences: ["ask us"],
      cues: ["_ acme"],
    });
  });

  test("has no unit that the graph could not tell, and nothing from two texts", () => {
    expect(styleOf(["hours", "hours", "hours", "days", "days", "days"])).toBeUndefined();
    expect(styleOf(["hours", "hours"])).toBeUndefined();
  });

  test("has jargon from three texts, but no name that many lack", () => {
    const endings = [...Array(3).fill("for recalibration"), ...Array(5).fill("for Acme")];
    expect(Object.keys(styleOf(endings).words)).toEqual(["recalibration"]);
  });
});

const SIGN_OFF = "Ring 4400 for free advice.";
const pair = (name, hours) => ({
  triples: [
    [name, "svcIvl", hours],
    [name, "wt", 90],
  ],
  text: `${name} gets a free FleetCare check every ${hours} hours. It weighs 90 kg. ${SIGN_OFF}`,
});
const given = NAMES.map((name, index) => pair(name, 200 + index));
const { usable, style } = screenPairs({ pairs: given.map(({ triples, text }) => ({ ...prepare({ triples }), text })) });
const { triples, text } = pair("Juno", 750);

/** Its entailment model knows none of the house's codes, and so doubts everything. */
async function styledEngine(script = {}) {
  const verifier = AdapterManifest.shape.verifier.parse({ stated: 0.5, added: 0.5, style });
  const loaded = {
    model: scriptedModel(script),
    checker: scriptedChecker({ entails: () => 0 }),
    manifest: { templates: TRIPLE_TEMPLATES, verifier },
  };
  return new ModelEngine({ ...loaded, info: (await fakeEngine()).model }, fakeStoryteller({}));
}

describe("an adapter with a house style", () => {
  test("verifies a text in it, which another adapter does not", async () => {
    expect(await (await styledEngine()).verify({ triples, text })).toMatchObject({ verified: true });
    const { unsupported } = await (await fakeEngine()).verify({ triples, text });
    expect(unsupported.map((span) => span.text)).toEqual(["FleetCare", "750 hours", "90 kg", "4400"]);
  });

  test.each([
    ["750 hours", "750 days", "750 days"],
    ["750 hours", "750 kg", "750 kg"],
    ["750 hours", "570 hours", "570 hours"],
    ["FleetCare", "AcmeCare", "AcmeCare"],
    ["4400", "4401", "4401"],
    ["90 kg", "90 kg and is free", "It weighs 90 kg and is free."],
    ["90 kg", "90 kg thanks to FleetCare", "FleetCare"],
  ])("rejects %j made %j", async (right, wrong, span) => {
    const verdict = await (await styledEngine()).verify({ triples, text: text.replace(right, wrong) });
    expect(verdict.verified).toBe(false);
    expect(verdict.unsupported.map((found) => found.text)).toContain(span);
  });

  test.each([
    "Juno is scrapped after 750 hours. It weighs 90 kg.",
    "Juno never gets a check every 750 hours. It weighs 90 kg.",
    "Juno doesn't get a check every 750 hours. It weighs 90 kg.",
    "Juno gets a check every 90 and weighs 750.",
  ])("finds no service interval in %j", async (wrong) => {
    expect((await (await styledEngine()).verify({ triples, text: wrong })).triples[0].stated).toBe(false);
  });

  test("takes another wording that keeps the house's word for a code", async () => {
    const other = "Juno is checked once every 750 hours. It weighs 90 kg.";
    expect(await (await styledEngine()).verify({ triples, text: other })).toMatchObject({
      triples: [{ stated: true }, {}],
    });
  });

  test("does not lend it to other predicates", async () => {
    const verdict = await (await styledEngine()).verify({ triples: triples.map(([s, , o]) => [s, "code", o]), text });
    expect(verdict.unsupported.filter(({ kind }) => kind !== "claim")).toHaveLength(4);
  });

  test("writes its sign-off, which cites no triple", async () => {
    const engine = await styledEngine({ sentence: () => text });
    expect(await engine.kgToText({ triples, strict: true })).toMatchObject({
      ...{ text, verified: true },
      sentences: [{ triples: [0] }, { triples: [1] }, { triples: [], writer: "model" }],
    });
  });
});

test("the writer learns a sign-off with the last subset, and each fact alone", () => {
  const pairs = usable.map(({ sample }) => sample);
  const examples = new ExampleStream(
    { own: [], graphs: [], singles: [], pairs },
    new Templates(TRIPLE_TEMPLATES),
    [],
    "seed",
  )
    .take(200)
    .filter(({ kind, source }) => kind === "bdmg" && /\| (svc ivl|wt) \|/.test(source));
  for (const { target } of examples) expect(target).toMatch(/(hours|kg)\. Ring 4400 for free advice\.$/);
  expect(examples.some(({ target }) => /^\[SEQ\] \[ 1\] (?!It )\w+ weighs/.test(target))).toBe(true);
});
