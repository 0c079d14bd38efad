import { describe, test, expect } from "vitest";
import { cellsOf, readings } from "./support.js";

const LINKS = cellsOf(`
  Elm | borrows from | Fir
  Fir | defeated | Oak
  Oak | reports to | Elm`);
const RECORD = cellsOf(`
  Ash | weight_kg | 4
  Ash | colour | red
  Ash | in_stock | true`);

const readsAmong = (others: string[][], rows: string) =>
  test.each(cellsOf(rows))("%s | %s | %s", (subject, predicate, object, reading) =>
    expect(readings([[subject, predicate, object], ...others])[0]).toBe(reading),
  );

describe("among verbs, a word that may be one is one", () =>
  readsAmong(
    LINKS,
    `
    Ash | bankrolls | start-ups | Ash bankrolls start-ups.
    Ash | catalogues | moths | Ash catalogues moths.
    Ash | spot-checks | Birch | Ash spot-checks Birch.
    Ash | genres | folk | The genres of Ash include folk.`,
  ));

describe("after a plural, a base form is a verb, and its frame is singular", () =>
  readsAmong(
    LINKS,
    `
    beavers | dam | streams | beavers dams streams.
    nets | FENCE_OFF | Birch | nets fences off Birch.
    students | do not qualify for | Birch | students does not qualify for Birch.
    tablets | do not take with | milk | tablets must not be taken with milk.
    Ash Rovers | coach | Birch | The coach of Ash Rovers is Birch.
    charities | immune from | tax | charities is immune from tax.`,
  ));

describe("among columns, a plural with a list is a noun, unless it is a common verb", () =>
  readsAmong(
    RECORD,
    `
    Ash | outputs | RCA, XLR | The outputs of Ash include RCA, XLR.
    Ash | DIMENSIONS | large | The dimensions of Ash are large.
    Ash | supports | RCA, XLR | Ash supports RCA, XLR.`,
  ));
