import { stream } from "./api.js";
import { Board } from "./board.js";
import { element, say, showExamples, showNotes } from "./dom.js";
import { OPENINGS } from "./examples.js";
import { Prose } from "./prose.js";
import { Task } from "./task.js";

const find = (selector) => document.querySelector(`#story ${selector}`);
const [form, status] = ["form", ".status"].map(find);
const board = new Board(find(".board"));
const prose = new Prose(find(".prose"), board);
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

async function write(signal) {
  const request = requestOf(new FormData(form));
  const items = [];
  let written = 0;
  board.show(items);
  showNotes(find(".notes"), []);
  prose.clear(element("span", { className: "opening" }, request.topic));
  const { seed, warnings } = await stream("story", request, signal, ({ text, paths }) => {
    written++;
    const own = paths.map((path, at) => pathItem(path, written, items.length + at));
    items.push(...own);
    prose.append({ text, items: own.map(({ index }) => index) });
    board.show(items);
  });
  say(status, `Seed ${seed} gives this story again.`);
  showNotes(
    find(".notes"),
    warnings.map(({ message }) => message),
  );
}

form.onsubmit = (event) => {
  event.preventDefault();
  task.run("Writing… The first story also loads its models.", write);
};
showExamples(find(".examples"), OPENINGS, ({ text }) => (find("#topic").value = text));
find("#topic").value = OPENINGS[0].text;
