/** Children that are strings become text, so a label's markup stays text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** `kind` is busy, good, bad or error. */
export function say(status, text, kind = "") {
  status.textContent = text;
  status.dataset.kind = kind;
}

const NOTES_SHOWN = 100;

export function showNotes(list, notes) {
  const more = notes.length > NOTES_SHOWN ? [`And ${notes.length - NOTES_SHOWN} more.`] : [];
  list.replaceChildren(...[...notes.slice(0, NOTES_SHOWN), ...more].map((note) => element("li", {}, note)));
}

export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

export function showExamples(group, examples, choose) {
  group.append(...examples.map((example) => button(example.name, () => choose(example))));
}

/** By each field's name, or else its id. */
export const valuesOf = (fields) => Object.fromEntries(fields.map(({ name, id, value }) => [name || id, value]));

export function setValues(fields, values) {
  for (const field of fields) field.value = values[field.name || field.id] ?? "";
}

export const TYPING_PAUSE_MS = 500;

export function onControlEnter(field, action) {
  field.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && action());
}

/** Makes a group one stop for Tab, inside which the arrow keys, Home and End move. */
export function moveByArrows(group, selector) {
  const members = () => [...group.querySelectorAll(selector)];
  group.addEventListener("focusin", ({ target }) => {
    if (target.matches(selector)) for (const member of members()) member.tabIndex = member === target ? 0 : -1;
  });
  group.addEventListener("keydown", (event) => {
    const all = members();
    const at = all.indexOf(event.target);
    const steps = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: -1 };
    if (at < 0 || !(event.key in steps) || event.altKey || event.metaKey) return;
    event.preventDefault();
    all.at(steps[event.key] % all.length).focus();
  });
}

/** Scrolls a box to a part of it. Unlike scrollIntoView, this never moves the page from under the pointer. */
export function revealIn(box, part) {
  if (!part) return;
  const { top, bottom, left, right, width, height } = box.getBoundingClientRect();
  if (part.top < top || part.bottom > bottom) box.scrollTop += part.top - top - Math.max(0, height - part.height) / 3;
  // An edge's label and its target are on the right.
  if (part.left < left || part.right > right)
    box.scrollLeft += part.right - right + Math.max(0, width - part.width) / 2;
}
