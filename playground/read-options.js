import { element, setValues, valuesOf } from "./dom.js";

/** The controls for how a graph is read. `more` holds, as a query, any option that has no control of its own. */
export class ReadOptions {
  #fields;
  #entities;
  #onChange;
  #applied;

  constructor(card, onChange) {
    this.#fields = Object.fromEntries(
      ["format", "entity", "depth", "more"].map((id) => [id, card.querySelector(`#${id}`)]),
    );
    this.#entities = card.querySelector("#entities");
    this.#onChange = onChange;
    const { entity } = this.#fields;
    for (const field of Object.values(this.#fields)) field.onchange = () => this.#apply();
    // Half a name would only be refused.
    entity.oninput = () =>
      ["", ...[...this.#entities.options].map(({ value }) => value)].includes(entity.value) && this.#apply();
  }

  get values() {
    return valuesOf(Object.values(this.#fields));
  }

  set values(values) {
    setValues(Object.values(this.#fields), values);
    this.#fields.depth.disabled = !values.entity;
    this.#applied = String(this.query);
  }

  get query() {
    const { format, entity, depth, more } = this.values;
    const query = new URLSearchParams(more.trim());
    if (format) query.set("format", format);
    if (entity) for (const option of Object.entries({ entity, depth: depth || 0 })) query.set(...option);
    return query;
  }

  /** Sets options by the names that the service gives them, where the visitor can see and undo them. */
  add({ format = this.values.format, ...others }) {
    const more = new URLSearchParams(this.values.more.trim());
    for (const option of Object.entries(others)) more.set(...option);
    this.#fields.format.value = format;
    this.#fields.more.value = more;
    this.#apply();
  }

  /** An edited file is sent as UTF-8. */
  dropEncoding() {
    const more = new URLSearchParams(this.values.more.trim());
    more.delete("encoding");
    if (this.query.has("encoding")) this.values = { ...this.values, more };
  }

  /** Suggests the subjects of these triples: each by its name or, if another shares that, by its id. */
  suggest(triples) {
    const subjects = new Map(triples.map(({ subject, subjectId = subject }) => [subjectId, subject]));
    const named = Map.groupBy(subjects, ([, name]) => name);
    const optionOf = ([id, name]) =>
      element("option", named.get(name).length > 1 ? { value: id, label: name } : { value: name });
    this.#entities.replaceChildren(...[...subjects].map(optionOf));
  }

  #apply() {
    if (String(this.query) === this.#applied) return;
    this.values = { ...this.values };
    this.#onChange();
  }
}
