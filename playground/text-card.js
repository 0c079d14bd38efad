import { withCitations } from "./citations.js";
import { element, say } from "./dom.js";
import { summaryOf } from "./facts.js";
import { download, downloadJson } from "./files.js";
import { keep } from "./kept.js";
import { Prose } from "./prose.js";
import { Shelf } from "./shelf.js";

const find = (selector) => document.querySelector(`#text ${selector}`);
const FAULTS_SHOWN = 100;
const KINDS = { true: "good", false: "bad" };

/** The text, whether described or typed, with its verdict. */
export class TextCard {
  /** `{ text, isTyped?, isEditing?, verdict? }`. A text that is still arriving is not yet part of it. */
  #state = { text: "" };
  #isArriving = false;
  #draft = find("#draft");
  #prose;
  #listeners;
  #shelf = new Shelf("drafts", find(".shelf"), {
    current: () => (this.#state.isTyped && this.#state.text.trim() ? this.#state.text : undefined),
    use: (text) => {
      this.#listeners.onEdit();
      this.#show({ text, isTyped: true, isEditing: true });
    },
  });

  /** `onEdit` is called when the visitor takes the text over, and `onVerdict` with the verdict that is shown, or none. */
  constructor(pointer, listeners) {
    this.#listeners = listeners;
    this.#prose = new Prose(find(".prose"), pointer);
    pointer.watch(this, find(".faults"), "li", (row) => this.#targetOf(this.#state.verdict.faults[row.dataset.index]));
    find("#edit").onclick = () => {
      listeners.onEdit();
      this.#show({ ...this.#state, isEditing: true });
      this.#draft.focus();
    };
    this.#draft.oninput = () => {
      // A verdict on its way would replace what is being typed.
      listeners.onEdit();
      Object.assign(this.#state, { text: this.#draft.value, isTyped: true });
    };
    const cited = () => withCitations(this.#state.text, this.#state.verdict);
    // A page that is served over plain HTTP from another machine has no clipboard.
    find("#copy").hidden = !navigator.clipboard;
    find("#copy").onclick = () => copy(cited(), find("#copy"));
    find("#download").onclick = () => download("text.txt", cited());
    find("#download-json").onclick = () =>
      downloadJson("text.json", { text: this.#state.text, ...this.#state.verdict });
  }

  get text() {
    return this.#state.text;
  }

  /** Shows the text from before a reload. */
  start() {
    keep(
      "text",
      () => this.#state,
      (state) => this.#show(state),
    );
    keep(
      "coverage",
      () => find("#coverage").value,
      (value) => (find("#coverage").value = value),
    );
  }

  /** Shows a sentence of a new text. The last text stays until the first of these arrives. */
  arrive(sentence) {
    if (!this.#isArriving) this.#render({ text: "" });
    this.#isArriving = true;
    this.#prose.append({ ...sentence, items: sentence.triples });
    find("#edit").textContent = "Edit";
  }

  /** Makes what has arrived the text. */
  keepArrived() {
    if (!this.#isArriving) return;
    this.#shelf.put();
    this.#state = { text: this.#prose.text };
    this.#isArriving = false;
  }

  dropArrived() {
    if (this.#isArriving) this.#show(this.#state);
  }

  described(result) {
    this.#shelf.put();
    this.#show({ text: result.text, verdict: result });
  }

  verified(verdict) {
    this.#show({ ...this.#state, isEditing: false, verdict });
  }

  /** For when what the text was checked against has changed. */
  forgetVerdict() {
    this.#show({ ...this.#state, verdict: undefined });
  }

  #show(state) {
    this.#state = state;
    this.#isArriving = false;
    this.#render(state);
    if (state.verdict && !state.isEditing)
      say(find("#text-status"), summaryOf(state.verdict), KINDS[state.verdict.verified]);
  }

  #render({ text, isEditing = false, verdict }) {
    const { sentences = [], faults = [], triples } = verdict ?? {};
    const linked = sentences.map((sentence) => ({
      ...sentence,
      items: sentence.triples.map((at) => triples[at].inputIndex),
    }));
    const hadFocus = [this.#draft, find("#verify")].includes(document.activeElement);
    this.#prose.show(text, linked, faults);
    this.#draft.value = text;
    this.#draft.hidden = find("#verify").hidden = find("#coverage").hidden = !isEditing;
    find(".prose").hidden = find("#edit").hidden = isEditing;
    find("#exports").hidden = isEditing || !verdict;
    find("#edit").textContent = text ? "Edit" : "Write your own";
    find(".faults").replaceChildren(...faults.slice(0, FAULTS_SHOWN).map(faultRow));
    if (hadFocus && !isEditing) find("#edit").focus();
    this.#listeners.onVerdict(verdict);
  }

  #targetOf({ triple, start }) {
    const { triples, sentences } = this.#state.verdict;
    return {
      items: triple === undefined ? [] : [triples[triple].inputIndex],
      sentence: sentences.findIndex(({ end }) => start < end),
    };
  }
}

function faultRow({ message }, index) {
  const row = element("li", { tabIndex: index === 0 ? 0 : -1 }, message);
  row.dataset.index = index;
  return row;
}

async function copy(text, button) {
  button.textContent = await navigator.clipboard.writeText(text).then(
    () => "Copied",
    () => "Not allowed to copy",
  );
  setTimeout(() => (button.textContent = "Copy"), 2000);
}
