import { remember } from "../../core/remember.js";
import type { Skipped } from "../../core/schemas.js";
import { spelt } from "../../core/spelling.js";
import { shortKey } from "./keys.js";
import { shortened } from "./source.js";

/** Why something is set aside, by the `code` that `skipped` gives it. */
const REASONS = {
  opaque_id: () => `It has an id and no name. Give the name with ${spelt("labels")}.`,
  unnamed: "It is about a thing that has no name, and that nothing named leads to.",
  other_language: () => `It is in another language. Choose one with ${spelt("lang")}.`,
  other_name: "It is another name for a thing that has one.",
  other_type: "The type is too general, or more telling ones are kept.",
  external_id: "It is an id in another system.",
  link: "It is a link to a page or to another record.",
  media: "It is an image or another file.",
  metadata: "It is about the record or its page, not about the thing.",
  machine_data: "It is data for a program, such as markup, a layout, a geometry or a vector.",
  long_text: "It is already a passage of prose.",
  repeat: "Another triple says the same.",
  deprecated: "The claim is deprecated.",
  withdrawn: "It is about a term that its vocabulary marks as deprecated.",
  ended: "The claim has ended.",
  outranked: "A preferred or more recent claim is kept.",
  no_value: "The value is unknown, or there is none.",
  placeholder: "The cell stands for an empty one, or holds a formula's error.",
  abridged: () =>
    `The item is long, and this is outside the default selection. Ask for it with ${spelt("include")} or ${spelt("all")}.`,
  qualifier: "The qualifier has no words, or is one too many. Its triple is kept.",
  negated: "The file says that it is false, or has withdrawn it.",
  unclear: () =>
    `A note on it may deny it, and is not understood. If it only qualifies it, name it with ${spelt("qualifierColumns")}.`,
  not_asserted: "The file speaks of this triple and does not assert it.",
  direction: () =>
    `The edge is undirected, so it is told as "connected to", with its label. To read it from source to target, add ${spelt("directed")}.`,
  nul: "It holds a NUL character, so the file is damaged there.",
  bad_record: "The rest of the file is read.",
  unsupported: "It is a structure that has no plain wording.",
  too_long: "It is past the limit on the length of a value or a predicate.",
  empty_object: "It has no object.",
  not_a_row: "It is a title, a comment, a total or a repeated header.",
  other_field: "It is not a triple, and is ignored.",
  request_field: "It is not a triple but part of a request, which text or verify reads from the file.",
  excluded: () => `${spelt("include")} or ${spelt("exclude")} leaves out its predicate.`,
  outside_selection: () => `It is outside the neighbourhood that ${spelt("entity")} and ${spelt("depth")} select.`,
  unmatched_filter: "No predicate has this id or these words.",
};
export type Reason = keyof typeof REASONS;

function whyOf(code: Reason): string {
  const why = REASONS[code];
  return typeof why === "string" ? why : why();
}

const LISTED_IN_A_GROUP = 5;
const MAX_GROUPS = 500;

/** What is set aside, in bounded memory: the first few of each reason and topic are listed, and the rest counted. */
export class Skips {
  private readonly listed: Skipped[] = [];
  private readonly counts = new Map<Reason, Map<string, number>>();
  private groups = 0;
  /** If it is set, each subject's own entries are kept here too, by the `shortKey` of its id. */
  bySubject: Map<string, Skips> | undefined;
  /** The id of the subject that is being told. */
  subject: string | undefined;

  /** `topic` is usually the predicate. `what` is called only for an entry that is listed. */
  add(code: Reason, topic: string, what: () => string, id?: string): void {
    if (this.bySubject && this.subject !== undefined) {
      remember(this.bySubject, shortKey(this.subject), () => new Skips()).add(code, topic, what, id);
    }
    const topics = remember(this.counts, code, () => new Map<string, number>());
    if (!topics.has(topic) && ++this.groups > MAX_GROUPS) topic = "various";
    const count = (topics.get(topic) ?? 0) + 1;
    topics.set(topic, count);
    if (count > LISTED_IN_A_GROUP) return;
    this.listed.push({
      code,
      what: shortened(what(), code === "bad_record" ? 600 : 200),
      why: whyOf(code),
      ...(id !== undefined && { id }),
    });
  }

  /** For what has been worded elsewhere. */
  addWorded(entries: Skipped[]): void {
    this.listed.push(...entries.slice(0, MAX_GROUPS));
    for (const { what } of entries.slice(MAX_GROUPS)) this.add("other_field", "keys", () => what);
  }

  has(code: Reason): boolean {
    return this.counts.has(code);
  }

  list(): Skipped[] {
    const rests = [...this.counts].flatMap(([code, topics]) =>
      [...topics]
        .filter(([, count]) => count > LISTED_IN_A_GROUP)
        .map(([topic, count]) => {
          const rest = (count - LISTED_IN_A_GROUP).toLocaleString("en");
          return { code, what: `${rest} more: ${shortened(topic)}`, why: whyOf(code) };
        }),
    );
    return [...this.listed, ...rests];
  }
}
