import { postJson, stream } from "./api.js";
import { Board } from "./board.js";
import { onControlEnter, say, showNotes } from "./dom.js";
import { GRAPHS } from "./examples.js";
import { factItems, notesOf, sentencesKept, summaryOf } from "./facts.js";
import { GraphInput } from "./graph-input.js";
import { Prose } from "./prose.js";
import { Task } from "./task.js";

const find = (selector) => document.querySelector(`#facts ${selector}`);
const [draft, status, onlyUnstated] = ["#draft", "#text-status", "#only-unstated"].map(find);
const board = new Board(find(".board"));
const prose = new Prose(find(".prose"), board);
const task = new Task(status, find(".stop"));
/** Those that the model last wrote for this graph. */
let sentences = [];

const input = new GraphInput(document.querySelector("#facts"), {
  onChange() {
    task.cancel(prose.text && "The graph has changed. Describe it, or choose Edit to verify this text against it.");
    sentences = [];
    prose.show(prose.text, [], []);
    showFacts({ triples: [], skipped: [] });
  },
  onRead: showFacts,
});

function showFacts(graph, verdict, linked) {
  const items = factItems(graph.triples, verdict, linked);
  const unstated = items.filter(({ tone }) => tone === "bad");
  onlyUnstated.checked = false;
  onlyUnstated.parentElement.hidden = unstated.length === 0;
  onlyUnstated.onchange = () => board.show(onlyUnstated.checked ? unstated : items);
  board.show(items);
  showNotes(find(".notes"), [...(verdict ? notesOf(verdict) : []), ...notesOf(graph)]);
}

function showVerdict(graph, text, verdict) {
  const kept = sentencesKept(sentences, text);
  prose.show(text, kept, verdict.unsupported);
  setEditing(false);
  // After an edit, a sentence's place among those kept is not its place in the text.
  showFacts(graph, verdict, text === verdict.text ? kept : []);
  say(status, summaryOf(verdict), verdict.verified ? "good" : "bad");
}

function setEditing(editing) {
  const hadFocus = [draft, find("#verify")].includes(document.activeElement);
  draft.hidden = find("#verify").hidden = !editing;
  find(".prose").hidden = find("#edit").hidden = editing;
  find("#edit").textContent = prose.text ? "Edit" : "Write your own";
  if (editing) draft.focus();
  else if (hadFocus) find("#edit").focus();
}

async function describe() {
  const graph = await input.read();
  if (!graph) return;
  await task.run("Writing…", async (signal) => {
    sentences = [];
    prose.clear();
    setEditing(false);
    showFacts(graph);
    const result = await stream("kg-to-text", { triples: graph.triples }, signal, (sentence) => {
      sentences.push({ ...sentence, items: sentence.triples });
      prose.append(sentences.at(-1));
      find("#edit").textContent = "Edit";
    });
    const itemsOf = ({ triples }) => triples.map((index) => result.triples[index].inputIndex);
    sentences = result.sentences.map((sentence) => ({ ...sentence, items: itemsOf(sentence) }));
    showVerdict(graph, result.text, result);
  });
}

async function verify() {
  const graph = await input.read();
  if (!graph) return;
  await task.run("Verifying…", async (signal) => {
    const text = draft.value;
    const response = await postJson("verify", { triples: graph.triples, text }, signal);
    showVerdict(graph, text, await response.json());
  });
}

find("form").onsubmit = (event) => {
  event.preventDefault();
  describe();
};
find("#edit").onclick = () => {
  task.cancel();
  draft.value = prose.text;
  setEditing(true);
};
find("#verify").onclick = verify;
// A verdict on its way would replace what is being typed.
draft.oninput = () => task.cancel();
onControlEnter(find("#graph"), describe);
onControlEnter(draft, verify);
input.use(GRAPHS[0]);
