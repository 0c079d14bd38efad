import { post } from "./api.js";
import { button, counted, say, showExamples, TYPING_PAUSE_MS } from "./dom.js";
import { GRAPHS } from "./examples.js";
import { bytesOf, onChosen, onDropped, packed } from "./files.js";
import { keep } from "./kept.js";
import { NumberedField } from "./numbered-field.js";
import { ReadOptions } from "./read-options.js";
import { Shelf } from "./shelf.js";
import { Task } from "./task.js";

/** A browser takes seconds to lay out a text field that holds much more. */
const EDITABLE_SIZE = 100_000;
/** The service's limit on a body. */
const MAX_MEBIBYTES = 8;

const find = (selector) => document.querySelector(`#graph-card ${selector}`);

/**
 * The graph that is typed, pasted, dropped or opened. The service reads it, so every format of its own works.
 * A source is `{ text, file?, options? }`: its options are its own, and go when it does.
 */
export class GraphInput {
  #field = find("#graph");
  #lines = new NumberedField(this.#field, find(".gutter"));
  #options = new ReadOptions(this.#field.form, () => this.#change());
  #status = find("#read-status");
  #task = new Task(this.#status);
  #placeholder = this.#field.placeholder;
  #shelf = new Shelf("graphs", find(".shelf"), { current: () => this.#own(), use: (source) => this.#use(source) });
  #listeners;
  /** Sent as it is, in its own encoding, until the field is edited. */
  #file;
  #reading;
  #pause;

  /** `onChange` is called at every change, and `onRead` with `{ triples, skipped, fields }` if the graph can then be read. */
  constructor(panel, listeners) {
    this.#listeners = listeners;
    onChosen(find("#open"), find("#file"), (file) => this.#open(file));
    onDropped(panel, ([file, ...others]) =>
      others.length > 0 ? say(this.#status, "Drop one file at a time.", "error") : this.#open(file),
    );
    this.#field.onbeforeinput = (event) => this.#beforeEdit(event);
    this.#field.oninput = () => {
      this.#file = undefined;
      this.#options.dropEncoding();
      this.#change(TYPING_PAUSE_MS);
    };
    this.#field.onpaste = (event) => {
      const text = event.clipboardData.getData("text");
      if (text.length <= EDITABLE_SIZE) return;
      event.preventDefault();
      this.#open(new File([text], "The pasted graph"));
    };
    showExamples(find(".examples"), GRAPHS, (example) => this.#shelf.replace(example));
  }

  /** Shows the graph from before a reload, or else an example. */
  start() {
    this.#use(GRAPHS[0]);
    keep(
      "graph",
      () => this.#source(),
      (source) => this.#use(source),
    );
  }

  /** The graph as it now stands, or undefined, with the reason shown. */
  read() {
    clearTimeout(this.#pause);
    if (!this.#file && !this.#field.value.trim()) return say(this.#status, "Paste a graph, or choose an example.");
    const reading = (this.#reading ??= this.#task.run("Reading…", (signal) => this.#fetch(signal)));
    return reading.then((graph) => {
      // So that a failure is tried again.
      if (!graph && this.#reading === reading) this.#reading = undefined;
      return graph;
    });
  }

  async #fetch(signal) {
    const { query } = this.#options;
    query.set("filename", this.#file?.name ?? "The graph");
    const body = this.#file ? bytesOf(this.#file) : this.#field.value;
    const response = await post(`triples?${query}`, "text/plain", body, signal).catch((error) => {
      throw this.#offerFixes(error);
    });
    const { triples, skipped, fields = {} } = await response.json();
    const graph = { triples, fields, skipped: skipped.filter(({ code }) => code !== "outside_selection") };
    if (query.has("entity")) delete fields.about;
    else this.#options.suggest(triples);
    const about = query.has("entity") ? ` about ${query.get("entity")}` : "";
    const aside = graph.skipped.length > 0 ? " Some of the graph was set aside: see below." : "";
    say(this.#status, `Read ${counted(triples.length, "fact")}${about}.${aside}`);
    this.#listeners.onRead(graph);
    return graph;
  }

  /** Shows a button for each way out, and gives the error without the advice that they replace. */
  #offerFixes(error) {
    const { problem = error.message, fixes = [], line } = error.details ?? {};
    find("#fixes").replaceChildren(
      ...fixes.map(({ label, options }) => button(label, () => this.#options.add(options))),
    );
    if (line && this.#field.value) find("#fixes").append(button(`Go to line ${line}`, () => this.#lines.goTo(line)));
    if (error.code !== "input_too_long" || error.details?.path !== "triples") return new Error(problem);
    return new Error(`${problem} Or name one row or entity above.`);
  }

  #source() {
    return { text: this.#file ? "" : this.#field.value, file: this.#file, options: this.#options.values };
  }

  #own() {
    const { value } = this.#field;
    return this.#file || (value.trim() && !GRAPHS.some(({ text }) => text === value)) ? this.#source() : undefined;
  }

  #use({ text = "", file, options = {} }) {
    this.#file = file;
    this.#lines.show(text);
    this.#options.values = options;
    this.#options.suggest([]);
    this.#change();
  }

  /** To type or paste over most of a graph is to begin another. */
  #beforeEdit({ inputType }) {
    const { value, selectionStart, selectionEnd } = this.#field;
    const isDeletion = inputType.startsWith("delete");
    const replacesUnshownFile = this.#file && !value && !isDeletion;
    const replaced = Math.max(selectionEnd - selectionStart, Number(isDeletion));
    if (replacesUnshownFile) this.#shelf.put();
    if (replacesUnshownFile || (value && replaced * 2 > value.length)) this.#options.values = {};
  }

  #change(pause = 0) {
    const file = this.#file;
    this.#reading = undefined;
    this.#task.cancel();
    find("#fixes").replaceChildren();
    if (file) this.#lines.show(editableText(file, this.#options.query.get("encoding") ?? "utf-8"));
    this.#field.placeholder = file ? `${file.name} is loaded, but not shown. Type to replace it.` : this.#placeholder;
    this.#listeners.onChange();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.read(), pause);
  }

  async #open(file) {
    const tooLarge = `${file.name} is larger than the limit of ${MAX_MEBIBYTES} MiB. Give it to graphtell text instead.`;
    if (file.size > MAX_MEBIBYTES * 2 ** 20) return say(this.#status, tooLarge, "error");
    await packed(file).then(
      (opened) => this.#shelf.replace({ file: opened }),
      (error) => say(this.#status, error.message, "error"),
    );
  }
}

/** Nothing, for a file that is large, or is not text in that encoding. */
function editableText(file, encoding) {
  if (file.base64.length * 0.75 > EDITABLE_SIZE) return "";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytesOf(file));
    return text.includes("\0") ? "" : text;
  } catch {
    return "";
  }
}
