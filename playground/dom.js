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

export function showExamples(group, examples, choose) {
  const button = (example) => element("button", { type: "button", onclick: () => choose(example) }, example.name);
  group.append(...examples.map(button));
}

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

/** Tells of the member that the pointer, a finger or the keyboard is on, or of none. */
export function onPointing(group, selector, tell) {
  const memberAt = (target) => (group.contains(target) ? target.closest(selector) : null);
  group.addEventListener("mouseover", ({ target }) => tell(memberAt(target) ?? memberAt(document.activeElement)));
  group.addEventListener("mouseleave", () => tell(memberAt(document.activeElement)));
  group.addEventListener("focusin", ({ target }) => tell(memberAt(target)));
  group.addEventListener("focusout", () => tell(null));
}

/** Unlike scrollIntoView, this never moves the page from under the pointer. */
export function revealIn(box, member) {
  if (!member) return;
  const [outer, inner] = [box, member].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 3;
}
