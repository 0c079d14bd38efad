import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Cast } from "../../../src/facts/draft/cast.js";
import { clauseOf } from "../../../src/facts/draft/clause.js";
import { compose } from "../../../src/facts/draft/compose.js";
import { prepare } from "../../../src/facts/prepare.js";

/** Each row is a triple, then the clause for it if that is not its reading's, and its topic. */
function composed(rows: string[], lot = 0) {
  const cells = rows.map((row) => row.split(" | "));
  const { facts } = prepare({ triples: cells.map((row) => row.slice(0, 3)) });
  const clauses = facts.map((fact, index) => {
    const [, , , phrase, topic = "description"] = cells[index];
    return clauseOf(fact, index, { topic, value: fact.object }, phrase);
  });
  return compose(clauses, new Cast(facts), lot);
}

const tells = (cases: [string[], string][]) =>
  test.each(cases)("%j: %s", (rows, text) =>
    expect(
      composed(rows)
        .map((sentence) => sentence.text)
        .join(" "),
    ).toBe(text),
  );

describe("a clause is fitted to its value", () =>
  tells([
    [["Orla | warranty | 5 years | has a _ warranty"], "Orla has a 5-year warranty."],
    [["Orla | finish | oiled | has a _ finish"], "Orla has an oiled finish."],
    [["Orla | sauce | plum sauce | comes with _ sauce"], "Orla comes with plum sauce."],
    [["Orla | launch date | 2019 | was launched on _"], "Orla was launched in 2019."],
    [["Orla | rooms | 1 | offers _ rooms"], "Orla offers 1 room."],
    [["Orla | maker | Acme Inc. | is made by _"], "Orla is made by Acme Inc."],
    [["Orla | origin | United States | comes from _"], "Orla comes from the United States."],
    [["Orla | code | $& {0} {@} | 's code is _"], "Orla's code is $& {0} {@}."],
    [["Port Ansel Town Hall | warden | Ida Roe"], "The warden of Port Ansel Town Hall is Ida Roe."],
    [["Orla | yield per day | 26 l"], "Orla has a yield of 26 l per day."],
  ]));

describe("values of one predicate make a list", () =>
  tells([
    [["Orla | stocks | oats", "Orla | stocks | rye", "Orla | stocks | barley"], "Orla stocks oats, rye and barley."],
    [["Orla | does not stock | oats", "Orla | does not stock | rye"], "Orla does not stock oats or rye."],
    [["Orla | has campus in | Oslo", "Orla | has campus in | Leeds"], "Orla has campuses in Oslo and Leeds."],
    [["Orla | covers | fire", "Orla | does not cover | theft"], "Orla covers fire but not theft."],
    [["Orla | soluble in | ethanol", "Orla | not soluble in | water"], "Orla is soluble in ethanol but not in water."],
    [
      ["Orla | editor | Ida Roe | 's editor is _", "Orla | editor | Tam Lund | 's editor is _"],
      "Orla's editors are Ida Roe and Tam Lund.",
    ],
    [
      ["Orla | serves | Austin, Texas", "Orla | serves | Paris, France", "Orla | serves | Oslo"],
      "Orla serves Austin, Texas; Paris, France; and Oslo.",
    ],
  ]));

describe("so do subjects of which the same is said, unless it is a figure", () =>
  tells([
    [["Ida Roe | plays for | Leeds", "Tam Lund | plays for | Leeds"], "Ida Roe and Tam Lund play for Leeds."],
    [["Ida Roe | member of | Acme", "Tam Lund | member of | Acme"], "Ida Roe and Tam Lund are members of Acme."],
    [["Ida Roe | owns | 20%", "Tam Lund | owns | 20%"], "Ida Roe owns 20%, and Tam Lund owns 20%."],
  ]));

describe("clauses share a verb only where that keeps their sense", () =>
  tells([
    [["Orla | built | 2011", "Orla | built by | Acme"], "Orla was built by Acme in 2011."],
    [["Orla | width | 40 cm | is _ wide", "Orla | depth | 30 cm | is _ deep"], "Orla is 40 cm wide and 30 cm deep."],
    [["Orla | material | oak | is made of _", "Orla | colour | red | is _"], "Orla is red and made of oak."],
    [["Orla | is_toxic | false", "Orla | is_soft | true"], "Orla is soft and is not toxic."],
    [["Orla | rating | 3 | has a rating of _", "Orla | rooms | 22"], "Orla has 22 rooms and a rating of 3."],
    [["Orla | sales | 612 | has sold _ tickets", "Orla | bars | 2"], "Orla has sold 612 tickets and has 2 bars."],
    [["Orla | pool | yes | has a pool", "Orla | parking | no | has no parking"], "Orla has a pool but no parking."],
    [["Orla | type | desk", "Orla | material | oak | is made of _"], "Orla is a desk made of oak."],
    [
      ["Orla | type | case for phones", "Orla | material | oak | is made of _"],
      "Orla is a case for phones and is made of oak.",
    ],
  ]));

describe("a text keeps to its topic", () =>
  tells([
    [
      ["Acme Ltd | hired | Ida Roe", "Ida Roe | place of birth | Oslo"],
      "Acme Ltd hired Ida Roe, who was born in Oslo.",
    ],
    [["Acme Ltd | sells | tea", "Ida Roe | founded | Acme Ltd"], "Acme Ltd sells tea and was founded by Ida Roe."],
    [["Orla | eats | hay", "Ida Roe | first rode | Orla"], "Orla eats hay and was first ridden by Ida Roe."],
    [["Acme Ltd | sells | tea", "Ida Roe | resembles | Acme Ltd"], "Acme Ltd sells tea. Ida Roe resembles it."],
    [
      ["Ida Roe | date of death | 1950", "Ida Roe | occupation | painter | is a _"],
      "Ida Roe was a painter and died in 1950.",
    ],
  ]));

describe("a name that comes again gives way to a pronoun, unless another could be meant", () =>
  tells([
    [
      ["Acme Ltd | sells to | Globex", "Initech | buys from | Globex"],
      "Acme Ltd sells to Globex, and Initech buys from Globex.",
    ],
    [
      ["Ida Roe | sells to | Globex", "Tam Lund | buys from | Globex"],
      "Ida Roe sells to Globex, and Tam Lund buys from it.",
    ],
    [
      ["Acme Ltd | sells to | Globex", "Ida Roe | trustee of | Globex"],
      "Acme Ltd sells to Globex. Ida Roe is a trustee of Globex.",
    ],
    [
      ["Ida Roe | works for | Globex", "Globex | sells | tea", "Globex | owns | Brix", "Globex | exports to | Peru"],
      "Ida Roe works for Globex. It sells tea, owns Brix and exports to Peru.",
    ],
    [
      ["Acme Ltd | works for | Globex", "Globex | sells | tea", "Globex | owns | Brix", "Globex | exports to | Peru"],
      "Acme Ltd works for Globex, which sells tea and owns Brix. Globex exports to Peru.",
    ],
  ]));

describe("what a thing is, is one noun phrase", () =>
  tells([
    [
      ["Orla | type | van", "Orla | year | 2017 | is a _ model", "Orla | colour | white | is _"],
      "Orla is a white 2017 van.",
    ],
    [["Orla | type | printer", "Orla | model | Inko 40 | is a _"], "Orla is an Inko 40 printer."],
    [
      ["Ida Roe | occupation | sculptor | is a _", "Ida Roe | nationality | Irish | is _"],
      "Ida Roe is an Irish sculptor.",
    ],
    [
      ["Orla | crop | bean | is a _ variety", "Orla | dwarf | yes | is a dwarf variety"],
      "Orla is a dwarf bean variety.",
    ],
    [["Orla | type | permit", "Orla | status | void | is _"], "Orla is a permit and is void."],
  ]));

describe("the two ends of a span are told together", () =>
  tells([
    [
      ["Orla | min guests | 4 | needs at least _ guests", "Orla | max guests | 12 | takes up to _ guests"],
      "Orla takes 4 to 12 guests.",
    ],
    [["Orla | min fee | £900", "Orla | max fee | £1,200"], "Orla has a fee of £900 to £1,200."],
    [["Orla | min load | 2 kg", "Orla | max load | 9 kg"], "Orla has a load range of 2 kg to 9 kg."],
    [
      ["Orla | hire start | 2019 | is hired from _", "Orla | hire end | 2021 | is hired until _"],
      "Orla is hired from 2019 to 2021.",
    ],
    [["Orla | min fee | £900", "Orla | max fee | £80"], "Orla has a minimum fee of £900 and a maximum fee of £80."],
    [["Orla | min fee | £9", "Orla | max fine | £80"], "Orla has a minimum fee of £9 and a maximum fine of £80."],
  ]));

describe("what is over is told in the past", () =>
  tells([
    [["Ida Roe | born | 1850", "Ida Roe | lives in | Hull"], "Ida Roe was born in 1850 and lived in Hull."],
    [["Ida Roe | born | 1950", "Ida Roe | lives in | Hull"], "Ida Roe was born in 1950 and lives in Hull."],
    [["Siege of Orm | lasts | 9 days"], "The Siege of Orm lasted 9 days."],
    [["The Orm Festival 2019 | lasts | 9 days"], "The Orm Festival 2019 lasted 9 days."],
    [["The Orm Festival 2031 | lasts | 9 days"], "The Orm Festival 2031 lasts 9 days."],
  ]));

describe("a verb is not said twice", () =>
  tells([
    [
      ["Ida Roe | job | clerk | works as a _", "Ida Roe | town | Leeds | works in _"],
      "Ida Roe works as a clerk in Leeds.",
    ],
    [
      [
        "Ida Roe | town | Leeds | works in _",
        "Ida Roe | job | clerk | works as a _",
        "Ida Roe | department | Tax | works in the _ department",
      ],
      "Ida Roe works as a clerk in the Tax department in Leeds.",
    ],
    [["Orla | label | Fenn | was released on _", "Orla | released in | 1994"], "Orla was released on Fenn in 1994."],
    [
      ["Orla | artist | Ida Roe | is by _", "Orla | date | 1901 | was painted in _"],
      "Orla was painted by Ida Roe in 1901.",
    ],
    [["sw-1 | uplinks to | core-1", "sw-2 | uplinks to | core-1"], "sw-1 and sw-2 uplink to core-1."],
    [
      ["Orla | high | 9 °C | recorded a high of _ | measure", "Orla | rain | 4 mm | records rainfall of _ | measure"],
      "Orla recorded a high of 9 °C and rainfall of 4 mm.",
    ],
    [
      ["Acme Ltd | supplies | Globex", "Acme Ltd | sells | tea", "Initech | supplies | Globex"],
      "Acme Ltd and Initech supply Globex. Acme Ltd sells tea.",
    ],
  ]));

describe("joining adds no fact and loses none", () =>
  tells([
    [["Ida Roe | owns | 20%", "Tam Lund | sold | 20%"], "Ida Roe owns 20%, and Tam Lund sold 20%."],
    [
      ["Orla | produces | 500 t | = | measure", "Orla | produced | 300 t | = | measure"],
      "Orla produces 500 t and produced 300 t.",
    ],
    [["Ida Roe | married | true", "Tam Lund | married | true"], "Ida Roe is married, and Tam Lund is married."],
    [["Ida Baker | occupation | baker | is a _", "Ida Baker | born in | Leeds"], "Ida Baker is a baker born in Leeds."],
    [
      ["Orla | released on | Netflix", "Orla | released in | 1994"],
      "Orla was released on Netflix and released in 1994.",
    ],
    [["Orla | is partly waterproof | true", "Orla | is washable | true"], "Orla is partly waterproof and is washable."],
    [["Ida Roe | reports to | Ida Roe"], "Ida Roe reports to Ida Roe."],
    [["Ida Roe | is_smoker | false", "Ida Roe | date of death | 1950"], "Ida Roe was not a smoker and died in 1950."],
    [
      [
        "Ida Roe | goals | 5 | has _ international championship final appearances as captain",
        "Ida Roe | goals | 7 | has _ international championship final appearances as captain",
      ],
      "Ida Roe has 5 and 7 international championship final appearances as captain.",
    ],
  ]));

test.each([
  [["Salt Song | artist | Ida Roe | is by _", "Salt Song | written | 1973 | was written in _"], /written by/],
  [["Orm Expo 2019 | status | cancelled | is _", "Orm Expo 2019 | venue | Elm Hall | is held at _"], /was held/],
  [["Orm Race 1500 | lasts | 4 minutes"], /lasted/],
  [["Ida Roe | born | 1820", "Ida Roe | is on display at | Orm Museum"], /was on display|and on display/],
  [["Orla | lower deck width | 2 m", "Orla | upper deck width | 4 m"], /range| to /],
  [["Orla | min fee | €30", "Orla | max fee | £45"], / to /],
  [["Ida Roe | occupation | teacher | is a _", "Ida Roe | nationality | English | is _"], /English teacher/],
  [["Orla | type | wine glass", "Orla | colour | red | is _"], /red wine/],
  [["Orla | type | necklace", "Orla | colour | silver | is _"], /silver necklace/],
])("%j is not misjoined as %s", (rows, wrong) =>
  expect(
    composed(rows)
      .map(({ text }) => text)
      .join(" "),
  ).not.toMatch(wrong),
);

test.each(["Elizabeth II", "Wang Wei", "Mrs Roe"])("%s is not cut short", (name) => {
  const rows = [
    "place of birth | Oslo",
    "employer | Acme",
    "speaks | Welsh",
    "plays | chess",
    "spouse | Mr Roe",
    "studied at | Yale",
    "lives in | Hull",
  ];
  const sentences = composed(rows.map((cell) => `${name} | ${cell}`));
  expect(sentences.length).toBeGreaterThan(1);
  for (const { text } of sentences) expect(text).toContain(name);
});

test("a thing is not called by the place that it is named for", () => {
  const cells = [
    "maker | Acme",
    "floors | 9",
    "doors | 2",
    "serves | Oslo",
    "replaces | Orm",
    "needs | oil",
    "fits | Brix",
    "uses | steam",
  ];
  expect(JSON.stringify(composed(cells.map((cell) => `Lift 2 at Corn House | ${cell}`)))).not.toMatch(/he house/);
});

test.each([
  ["Orm Glacier", "the glacier"],
  ["Roe v. Acme", "the case"],
  ["Captain Ida Roe", "Roe"],
])("%s comes again as %s", (name, short) => {
  const rows = [
    `${name} | ${short === "the case" ? "was heard in" : "is in"} | Norway`,
    `Acme Ltd | wrote about | ${name}`,
    "Acme Ltd | sells | tea",
  ];
  expect(composed(rows).at(-1).text).toContain(`wrote about ${short}`);
});

test("an edition does not stand for the thing", () => {
  const rows = [
    "HomeSure Plus | covers | fire",
    "HomeSure Plus | premium | £9",
    "Ida Roe | insured under | HomeSure Plus",
  ];
  expect(JSON.stringify(composed(rows))).not.toContain("the plus");
});

test("a kind that two things have stands for neither", () => {
  const rows = ["Acme | type | company", "Acme | sells | tea", "Globex | type | company", "Globex | acquired | Acme"];
  expect(composed(rows).at(-1).text).not.toContain("the company");
});

const LIFE = [
  "place of birth | Oslo",
  "employer | Acme",
  "speaks | Welsh",
  "plays | chess",
  "age | 40 | is aged _",
  "email | ida@example.org",
];

test("a person is never it, and is she only where the graph says so", () => {
  const textOf = (cells) =>
    composed(cells.map((cell) => `Ida Roe | ${cell}`))
      .map(({ text }) => text)
      .join(" ");
  expect(textOf(LIFE)).not.toMatch(/\b(?:its?|she|her|he|his|which)\b/i);
  expect(textOf(LIFE).split("Ida Roe")).toHaveLength(2);
  expect(textOf([...LIFE, "gender | female | is _"])).toMatch(/\b(?:She|Her) /);
});

test("goods with a plural name take plural verbs, and have no gender", () => {
  const cells = [
    "gender | female | is for _ wearers",
    "price | £40 | costs _",
    "sole | rubber",
    "size | 6",
    "weight | 1 kg | weighs _",
  ];
  const text = composed(cells.map((cell) => `Vendel Hiking Boots | ${cell}`))
    .map((sentence) => sentence.text)
    .join(" ");
  expect(text).toMatch(/^The Vendel Hiking Boots are /);
  expect(text).not.toMatch(/\b(?:costs|weighs|its?|she|her)\b/i);
});

test("any graph has each fact cited once, by a sentence that has its figure, and leaves no slot", () => {
  const name = fc.constantFrom("Orla", "Ida Roe", "Acme Ltd", "River Teme", "edge-01");
  const relation = fc.constantFrom("supplies", "does not supply", "owner", "member of", "founded", "part of");
  const column = fc.constantFrom("width_cm", "rooms", "price_eur", "rank");
  const row = fc.oneof(fc.tuple(name, relation, name), fc.tuple(name, column, fc.integer({ min: 2, max: 999 })));
  const rows = fc.uniqueArray(
    row.map((cells) => cells.join(" | ")),
    { minLength: 1, maxLength: 12 },
  );
  fc.assert(
    fc.property(rows, fc.nat(5), (given, lot) => {
      const sentences = composed(given, lot);
      expect(sentences.flatMap(({ facts }) => facts).sort((a, b) => a - b)).toEqual([...given.keys()]);
      for (const { text, facts } of sentences) {
        expect(text).toMatch(/^[^{}]+\.$/);
        for (const figure of facts.flatMap((fact) => / (\d+)$/.exec(given[fact])?.[1] ?? []))
          expect(text).toContain(figure);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
