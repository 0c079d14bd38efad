import { postJson, stream } from "./api.js";
import { Board } from "./board.js";
import { onControlEnter, showNotes } from "./dom.js";
import { factItems, notesOf } from "./facts.js";
import { GraphInput } from "./graph-input.js";
import { Pointer } from "./pointer.js";
import { Task } from "./task.js";
import { TextCard } from "./text-card.js";
import { Wording } from "./wording.js";

const find = (selector) => document.querySelector(`#facts ${selector}`);
const pointer = new Pointer();
const board = new Board(find(".board"), pointer);
const task = new Task(find("#text-status"), find(".stop"));
const shown = { graph: undefined, verdict: undefined };

const card = new TextCard(pointer, { onEdit: () => task.cancel(), onVerdict: (verdict) => showFacts({ verdict }) });
const wording = new Wording(() => outdate("wording"));
const input = new GraphInput(document.querySelector("#facts"), {
  onChange() {
    showGraph(undefined);
    outdate("graph");
  },
  onRead: showGraph,
});

function outdate(what) {
  task.cancel(card.text && `The ${what} has changed. Describe again, or choose Edit to verify this text against it.`);
  card.forgetVerdict();
}

function showGraph(graph) {
  wording.show(graph);
  showFacts({ graph });
}

function showFacts(change) {
  const { graph, verdict } = Object.assign(shown, change);
  const items = factItems(graph?.triples ?? [], verdict);
  const faulty = items.filter(({ tone }) => tone === "bad");
  const onlyFaulty = find("#only-faulty");
  onlyFaulty.checked = false;
  onlyFaulty.parentElement.hidden = faulty.length === 0;
  onlyFaulty.onchange = () => board.show(onlyFaulty.checked ? faulty : items);
  board.show(items);
  showNotes(find(".notes"), [verdict, graph].filter(Boolean).flatMap(notesOf));
}

/** Runs work on the graph as it now stands, which it is given as a request. */
async function onGraph(label, work) {
  const graph = await input.read();
  if (!graph) return;
  wording.retry();
  await task.run(label, (signal) =>
    work({ ...graph.fields, triples: graph.triples, glossary: wording.glossary }, signal),
  );
}

async function describe(request, signal) {
  // At once, so that whatever stopped it finds the text as it stands.
  signal.onabort = () => card.keepArrived();
  try {
    card.described(await stream("kg-to-text", request, signal, (sentence) => card.arrive(sentence)));
  } catch (error) {
    if (!signal.aborted) card.dropArrived();
    throw error;
  }
}

async function verify({ triples, names, glossary }, signal) {
  const request = { triples, names, glossary, text: card.text, coverage: find("#coverage").value };
  card.verified(await (await postJson("verify", request, signal)).json());
}

find("form").onsubmit = (event) => {
  event.preventDefault();
  onGraph("Writing…", describe);
};
find("#verify").onclick = () => onGraph("Verifying…", verify);
onControlEnter(find("#graph"), () => find("form").requestSubmit());
onControlEnter(find("#draft"), () => find("#verify").click());
input.start();
card.start();
