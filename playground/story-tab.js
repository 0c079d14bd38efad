import { get, stream } from "./api.js";
import { Board } from "./board.js";
import { element, say, setValues, showExamples, showNotes, valuesOf } from "./dom.js";
import { OPENINGS } from "./examples.js";
import { keep } from "./kept.js";
import { Pointer } from "./pointer.js";
import { Prose } from "./prose.js";
import { Shelf } from "./shelf.js";
import { Task } from "./task.js";

const find = (selector) => document.querySelector(`#story ${selector}`);
const [form, status, planBox] = ["form", ".status", ".plan"].map(find);
const pointer = new Pointer();
const board = new Board(find(".board"), pointer);
const prose = new Prose(find(".prose"), pointer);
const task = new Task(status, find(".stop"));

const words = (list) => list.split(/[\s,]+/).filter(Boolean);
const READERS = { sentences: Number, seed: Number, temperature: Number, include: words, avoid: words };

function requestOf(fields) {
  const filled = [...fields].filter(([name, value]) => name === "topic" || value.trim() !== "");
  return Object.fromEntries(filled.map(([name, value]) => [name, (READERS[name] ?? String)(value.trim())]));
}

/** A sentence's paths share a node only where they have come the same way, so that each can be followed by eye. */
const pathItem = ({ concepts, relations, used }, sentence, index) => ({
  index,
  nodes: concepts.map((label, step) => ({
    id: `${sentence} ${concepts.slice(0, step + 1).join("/")}`,
    label,
    tag: step === 0 ? `${sentence}. ` : "",
  })),
  // The domain's own graph has one relation, which is not worth naming.
  relations: relations.map((relation) => (relation === "OccursWith" ? "" : relation)),
  tone: used ? "good" : "faint",
  state: used ? `✓ in sentence ${sentence}` : `not in sentence ${sentence}`,
});

/** The last story that was finished or stopped. */
let story = { sentences: [], warnings: [] };
let itemsShown = [];
/** The request that gives the last finished story again. */
let planned = { plan: [] };

const isTitle = (topic) => !/[.!?…。！？][^\p{L}\p{N}]*$/u.test(topic);

function addSentence({ text, start, paths }, at) {
  const own = paths.map((path, step) => pathItem(path, at + 1, itemsShown.length + step));
  itemsShown.push(...own);
  const opensParagraph = at === 0 ? isTitle(story.opening) : start > story.sentences[at - 1].end + 1;
  prose.append({ text, items: own.map(({ index }) => index) }, opensParagraph ? "\n\n" : " ");
}

function showPlan(request) {
  const { plan } = (planned = request);
  const fieldOf = (step, index) =>
    element("label", {}, `Sentence ${index + 1} `, element("input", { value: step.join(", "), autocapitalize: "off" }));
  planBox.querySelector(".fields").replaceChildren(...plan.map(fieldOf));
  planBox.hidden = plan.length === 0;
}

function show({ opening, sentences, warnings, seed }) {
  itemsShown = [];
  const className = opening && isTitle(opening) ? "opening title" : "opening";
  prose.clear(...(opening ? [element("span", { className }, opening)] : []));
  sentences.forEach(addSentence);
  board.show(itemsShown);
  showNotes(
    find(".notes"),
    warnings.map(({ message }) => message),
  );
  if (seed !== undefined) say(status, `Seed ${seed} gives this story again.`);
}

/** The last story stays until a new one begins, and comes back if that fails. */
async function write(request, signal) {
  const [before, begun] = [story, { opening: request.topic, sentences: [], warnings: [] }];
  try {
    const { sentences, plan, seed, warnings } = await stream("story", request, signal, (sentence) => {
      if (story !== begun) show((story = begun));
      addSentence(sentence, begun.sentences.push(sentence) - 1);
      board.show(itemsShown);
    });
    show((story = { ...begun, sentences, seed, warnings }));
    showPlan({ ...request, seed, plan });
  } catch (error) {
    if (!signal.aborted) show((story = before));
    throw error;
  }
}

/** A service that is still loading cannot say, so this is asked again each time that the tab is shown. */
async function offerConceptNet() {
  const offers = await get("playground/story/offers").then(
    (response) => response.json(),
    () => ({}),
  );
  form.conceptGraph.hidden = form.conceptGraph.disabled = !offers.conceptNet;
}

const isOwn = (topic) => topic.trim() !== "" && !OPENINGS.some(({ text }) => text === topic);
const shelf = new Shelf("openings", find(".shelf"), {
  current: () => (isOwn(form.topic.value) ? form.topic.value : undefined),
  use: (topic) => (form.topic.value = topic),
});
const fields = [...form.querySelectorAll("[name]")];

const start = (request) =>
  task.run("Writing… The first story also loads its models.", (signal) => write(request, signal));

function writeAgain() {
  const plan = [...planBox.querySelectorAll("input")].map(({ value }) => words(value));
  start({ ...planned, plan });
}

form.onsubmit = (event) => {
  event.preventDefault();
  start(requestOf(new FormData(form)));
};
planBox.querySelector("button").onclick = writeAgain;
planBox.querySelector(".fields").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  writeAgain();
};
showExamples(find(".examples"), OPENINGS, ({ text }) => shelf.replace(text));
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && offerConceptNet()).observe(form);
form.topic.value = OPENINGS[0].text;
keep(
  "story form",
  () => valuesOf(fields),
  (values) => setValues(fields, values),
);
keep("story plan", () => planned, showPlan);
keep(
  "story",
  () => story,
  (kept) => show((story = kept)),
);
