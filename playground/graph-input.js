import { post } from "./api.js";
import { counted, say, showExamples } from "./dom.js";
import { GRAPHS } from "./examples.js";
import { Task } from "./task.js";

/** A browser takes seconds to lay out a text field that holds much more. */
const EDITABLE_SIZE = 100_000;
const TYPING_PAUSE_MS = 500;

/** The graph that is typed, pasted, dropped or opened. The service reads it, so every format of its own works. */
export class GraphInput {
  #field = document.querySelector("#graph");
  #format = document.querySelector("#format");
  #status = document.querySelector("#read-status");
  #task = new Task(this.#status);
  #placeholder = this.#field.placeholder;
  #listeners;
  /** Sent as it is, in its own encoding, until the field is edited. */
  #file;
  #reading;
  #pause;

  /** `onChange` is called at every change, and `onRead` with `{ triples, skipped }` if the graph can then be read. */
  constructor(panel, listeners) {
    this.#listeners = listeners;
    const chooser = panel.querySelector("#file");
    panel.querySelector("#open").onclick = () => chooser.click();
    chooser.onchange = () => {
      this.#open(chooser.files[0]);
      chooser.value = "";
    };
    this.#format.onchange = () => this.#change(this.#file);
    this.#field.oninput = () => this.#change(undefined, TYPING_PAUSE_MS);
    this.#field.onpaste = (event) => {
      const text = event.clipboardData.getData("text");
      if (text.length <= EDITABLE_SIZE) return;
      event.preventDefault();
      this.#open(new File([text], "The pasted graph"));
    };
    this.#takeDrops(panel);
    showExamples(panel.querySelector(".examples"), GRAPHS, (example) => this.use(example));
  }

  use({ text, format = "" }) {
    this.#field.value = text;
    this.#format.value = format;
    this.#change();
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
    const options = Object.entries({ filename: this.#file?.name, format: this.#format.value });
    const query = new URLSearchParams(options.filter(([, value]) => value));
    const graph = await (await post(`triples?${query}`, "text/plain", this.#file ?? this.#field.value, signal)).json();
    const aside = graph.skipped.length > 0 ? " Some of the graph was set aside: see below." : "";
    say(this.#status, `Read ${counted(graph.triples.length, "fact")}.${aside}`);
    this.#listeners.onRead(graph);
    return graph;
  }

  #change(file, pause = 0) {
    this.#file = file;
    this.#reading = undefined;
    this.#task.cancel();
    this.#field.placeholder = file ? `${file.name} is loaded, but not shown. Type to replace it.` : this.#placeholder;
    this.#listeners.onChange();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.read(), pause);
  }

  async #open(file) {
    if (!file) return;
    this.#field.value = this.#format.value = "";
    this.#change(file);
    const text = file.size > EDITABLE_SIZE ? "" : await file.text().catch(() => "");
    if (this.#file === file && !text.includes("\ufffd")) this.#field.value = text;
  }

  #takeDrops(panel) {
    const hasFiles = ({ dataTransfer }) => dataTransfer.types.includes("Files");
    document.addEventListener("dragover", (event) => {
      if (!hasFiles(event) || panel.hidden) return;
      event.preventDefault();
      panel.classList.add("dropping");
    });
    document.addEventListener("dragleave", () => panel.classList.remove("dropping"));
    document.addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      panel.classList.remove("dropping");
      const { files } = event.dataTransfer;
      if (files.length > 1) say(this.#status, "Drop one file at a time.", "error");
      else this.#open(files[0]);
    });
  }
}
