/** A change to what is kept takes a new prefix, so that a tab that outlives an upgrade still opens. */
const PREFIX = "graphtell 1 ";
const readers = new Map();

/** Keeps `read()` through a reload, in this tab alone. `restore` is given what was kept, if anything was. */
export function keep(name, read, restore) {
  readers.set(PREFIX + name, read);
  const kept = ifStorable(() => sessionStorage.getItem(PREFIX + name));
  if (kept) restore(JSON.parse(kept));
}

/** The storage may be full, or forbidden. */
function ifStorable(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** Says whether all was kept. It is all or nothing, or a verdict could come back beside another graph. */
function save() {
  const forget = () => ifStorable(() => readers.forEach((_, key) => sessionStorage.removeItem(key)));
  forget();
  const isKept = ifStorable(() => {
    for (const [key, read] of readers) sessionStorage.setItem(key, JSON.stringify(read()));
    return true;
  });
  if (!isKept) forget();
  return isKept;
}

// The browser then asks before leaving.
addEventListener("beforeunload", (event) => save() || event.preventDefault());
// A phone discards a hidden page without unloading it.
document.addEventListener("visibilitychange", () => document.hidden && save());
