/** The requests of `bench/load.ts`. Each has invented names of its own, so that crossed text shows. */
import { Random } from "../src/core/random.js";

export interface Planned {
  kind: string;
  path: string;
  body: object | string;
  contentType?: string;
  /** The names that the request holds. */
  names: string[];
  /** Whether the reply is checked text, which must hold them all. */
  mustName?: boolean;
  /** Default 200. */
  status?: number;
  /** Its client leaves after this long. */
  leaveAfterMs?: number;
}

const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));
const PREDICATES = ["birthPlace", "country", "club", "employer", "spouse"];
const random = new Random("load");

export const allNames = new Set<string>();

function inventName(): string {
  const word = Array.from({ length: 4 }, () => random.pick(SYLLABLES)).join("");
  const name = word[0]!.toUpperCase() + word.slice(1);
  if (allNames.has(name)) return inventName();
  allNames.add(name);
  return name;
}

/** Up to five facts about each subject. */
function graph(size = random.pick([1, 1, 2, 2, 3])) {
  const subjects = Array.from({ length: Math.ceil(size / PREDICATES.length) }, inventName);
  const triples = Array.from({ length: size }, (_, index) => [
    subjects[Math.floor(index / PREDICATES.length)]!,
    PREDICATES[index % PREDICATES.length]!,
    inventName(),
  ]);
  return { triples, names: [...subjects, ...triples.map((triple) => triple[2]!)] };
}

type Make = () => Omit<Planned, "kind">;

const text =
  (fields: { mode?: string; check?: boolean; stream?: boolean }, size?: number): Make =>
  () => {
    const { triples, names } = graph(size);
    return { path: "/kg-to-text", body: { triples, ...fields }, names, mustName: fields.check !== false };
  };

const verify: Make = () => {
  const { triples, names } = graph(1);
  return { path: "/verify", body: { triples, text: `${names[0]} was born in ${names[1]}.` }, names, mustName: true };
};

const turtle: Make = () => {
  const { triples, names } = graph();
  const body = `@prefix : <http://example.org/> .\n${triples.map((triple) => `:${triple.join(" :")} .`).join("\n")}`;
  return { path: "/triples", body, contentType: "text/turtle", names, mustName: true };
};

const story: Make = () => {
  const name = inventName();
  const body = { topic: `${name} found a kitten in the rain.`, sentences: 2, stream: random.pick([true, false]) };
  return { path: "/story", body, names: [name] };
};

const score: Make = () => {
  const body = { hypotheses: ["Oslo is a city in Norway."], references: [["Oslo is a Norwegian city."]] };
  return { path: "/score", body, names: [] };
};

const malformed: Make = () => {
  const { triples, names } = graph(1);
  const faults = [
    { status: 400, body: JSON.stringify({ triples }).slice(0, -2) },
    { status: 400, body: { triples: [names] } },
    { status: 400, body: { triples, beams: "many" } },
    { status: 400, body: { topic: 7 }, path: "/story" },
    { status: 415, body: { triples }, contentType: "image/png" },
    { status: 422, body: { triples: [], stream: true } },
  ];
  return { path: "/kg-to-text", names, ...random.pick(faults) };
};

const tooLarge: Make = () => {
  const { triples, names } = graph(1);
  return { path: "/kg-to-text", body: { triples: Array(50_000).fill(triples[0]) }, names, status: 422 };
};

/** Some leave while they wait, and some while they run. */
const abandoned: Make = () => ({
  ...text({ stream: random.pick([true, false]) })(),
  leaveAfterMs: random.pick([20, 200, 1000, 3000, 6000]),
});

const abandonedHuge: Make = () => {
  const triples = Array.from({ length: 10_000 }, (_, index) => [`Item ${index >> 2}`, PREDICATES[index % 4], index]);
  return { path: "/kg-to-text", body: { triples, stream: true }, names: [], leaveAfterMs: 5000 };
};

/** How many of each kind in a thousand. */
const MIX: [kind: string, share: number, make: Make][] = [
  ["default", 100, text({})],
  ["default, streamed", 100, text({ stream: true })],
  ["direct", 100, text({ mode: "direct" })],
  ["direct, unchecked", 125, text({ mode: "direct", check: false })],
  ["direct, unchecked, streamed", 125, text({ mode: "direct", check: false, stream: true })],
  ["10 triples, streamed", 4, text({ stream: true }, 10)],
  ["60 triples, direct", 1, text({ mode: "direct" }, 60)],
  ["verify", 200, verify],
  ["Turtle to triples", 60, turtle],
  ["story", 10, story],
  ["score", 5, score],
  ["malformed", 108, malformed],
  ["50,000 triples, refused", 2, tooLarge],
  ["abandoned", 58, abandoned],
  ["10,000 triples, abandoned", 2, abandonedHuge],
];

/** Each kind is spread evenly, and comes once at the start, so that every model is loaded early. */
export function plan(count: number): Planned[] {
  const slots = MIX.flatMap(([kind, share, make]) => {
    const many = Math.ceil((share * count) / 1000);
    return Array.from({ length: many }, (_, index) => ({ at: index / many, kind, make }));
  });
  return slots
    .sort((a, b) => a.at - b.at)
    .slice(0, count)
    .map(({ kind, make }) => ({ kind, ...make() }));
}
