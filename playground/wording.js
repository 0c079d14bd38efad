import { postJson } from "./api.js";
import { counted, element, say, TYPING_PAUSE_MS } from "./dom.js";
import { downloadJson, onChosen } from "./files.js";
import { keep } from "./kept.js";
import { Task } from "./task.js";

const find = (selector) => document.querySelector(`#wording ${selector}`);
/** Doubtful ones come first, so none of those is cut before the rest. */
const FRAMES_SHOWN = 200;
/** How a note's key begins in a glossary file. */
const NOTE = "// ";

/** Each predicate's frame, to be corrected. The corrections are a glossary, which outlasts the graph. */
export class Wording {
  /** From a predicate to its frame. */
  #edits = new Map();
  /** The glossary that the graph came with, if it is a request. */
  #given = {};
  #graph;
  /** By predicate. They are updated in place, so that none moves or is replaced while it is typed in. */
  #rows = new Map();
  #task = new Task(find(".status"));
  #onChange;
  #pause;

  constructor(onChange) {
    this.#onChange = onChange;
    onChosen(find("#open-glossary"), find("#glossary-file"), (file) => this.#open(file));
    find("#save-glossary").onclick = () => downloadJson("glossary.json", this.glossary);
    keep(
      "glossary",
      () => ({ edits: [...this.#edits], given: this.#given }),
      ({ edits, given }) => ([this.#edits, this.#given] = [new Map(edits), given]),
    );
  }

  get glossary() {
    return { ...this.#given, ...Object.fromEntries(this.#edits) };
  }

  /** A graph's own entry replaces an older correction. Without a graph, the list is emptied. */
  show(graph) {
    this.#graph = graph;
    if (graph) {
      const given = { ...graph.fields.glossary };
      for (const key of Object.keys(given)) if (given[key] !== this.#given[key]) this.#edits.delete(key);
      this.#given = given;
    }
    this.#keepRows([]);
    this.#list();
  }

  /** The frames cannot be listed while the service is loading. */
  retry() {
    if (this.#rows.size === 0) this.#list();
  }

  #list() {
    clearTimeout(this.#pause);
    const { glossary } = this;
    this.#offerSaving();
    if (!this.#graph?.triples.length) return this.#task.cancel();
    const request = { triples: this.#graph.triples, names: this.#graph.fields.names, glossary };
    this.#task.run("", async (signal) => {
      const response = await postJson("glossary", request, signal).catch((error) => {
        if (error.code === "invalid_request") this.#showEntries(glossary);
        throw error;
      });
      this.#showFrames((await response.json()).predicates);
    });
  }

  #showFrames(frames) {
    const shown = frames.slice(0, FRAMES_SHOWN);
    this.#keepRows(shown.map(({ predicate }) => predicate));
    for (const frame of shown) this.#rowFor(frame.predicate).show(frame);
    say(
      find(".status"),
      frames.length > shown.length ? `These are the first ${shown.length} of ${frames.length}.` : "",
    );
  }

  /** So that an entry that the service refuses can be mended. */
  #showEntries(glossary) {
    for (const [predicate, frame] of Object.entries(glossary))
      if (!predicate.startsWith(NOTE)) this.#rowFor(predicate).show({ frame, source: "glossary" });
  }

  #keepRows(predicates) {
    for (const [predicate, { item }] of this.#rows) {
      if (predicates.includes(predicate)) continue;
      item.remove();
      this.#rows.delete(predicate);
    }
  }

  #rowFor(predicate) {
    if (this.#rows.has(predicate)) return this.#rows.get(predicate);
    const row = frameRow(predicate, (frame) => {
      if (frame) this.#edits.set(predicate, frame);
      else this.#edits.delete(predicate);
      this.#changed(TYPING_PAUSE_MS);
    });
    find(".frames").append(row.item);
    this.#rows.set(predicate, row);
    return row;
  }

  #changed(pause) {
    this.#task.cancel();
    this.#offerSaving();
    this.#onChange();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#list(), pause);
  }

  #offerSaving() {
    find("#save-glossary").disabled = Object.keys(this.glossary).length === 0;
  }

  async #open(file) {
    const glossary = await new Response(file).json().catch(() => null);
    const entries = glossary?.constructor === Object ? Object.entries(glossary) : [];
    if (entries.length === 0 || entries.some(([, frame]) => typeof frame !== "string")) {
      const example = '{"parent": "{subject} is the parent of {object}"}';
      return say(find(".status"), `${file.name} is not a glossary. Give a JSON file such as ${example}.`, "error");
    }
    for (const entry of entries) this.#edits.set(...entry);
    this.#changed(0);
  }
}

function frameRow(predicate, onEdit) {
  const [origin, reading] = ["hint source", "hint example"].map((className) => element("span", { className }));
  const field = element("input", {
    spellcheck: false,
    autocapitalize: "off",
    oninput: () => onEdit(field.value.trim()),
  });
  field.onblur = () => (field.value = field.value.trim() || field.placeholder);
  const item = element("li", {}, element("label", {}, element("span", {}, predicate), origin, field, reading));
  function show({ frame, source, doubtful = false, count, example = "" }) {
    field.placeholder = frame;
    if (document.activeElement !== field) field.value = frame;
    item.classList.toggle("doubtful", doubtful);
    origin.textContent = [doubtful && "Check this", source, count && counted(count, "fact")]
      .filter(Boolean)
      .join(" · ");
    reading.textContent = example;
  }
  return { item, show };
}
