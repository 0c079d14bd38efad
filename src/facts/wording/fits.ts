import type { Term } from "../../core/language/lexicon.js";
import { pastOf, singularOf } from "./inflect.js";
import { isDated, isNumeric, type Kind } from "./values.js";

/** Whether the frame suits that kind of value. A term known only by its words must show that it does. */
export function fits({ frame, label }: Term, kind: Kind, isIdentified: boolean): boolean {
  if ((kind === "flag") === frame.includes("{object}")) return false;
  if (kind === "flag") return true;
  const counts = Boolean(singularOf(/\{object\} (\p{Ll}+)/u.exec(frame)?.[1] ?? "")) && !frame.startsWith("{object}");
  if (counts) return kind === "number";
  const isPast = frame.split(" ").some((word) => pastOf(word));
  const wantsDate =
    / on \{object\}$/.test(frame) &&
    !/\bon\b/.test(label) &&
    /date|time|year|inception|created|modified|issued/.test(label);
  if (kind === "late date" && isPast) return false;
  if (wantsDate) return isDated(kind);
  const isNeutral = /^The .* (?:is|are) \{object\}$/.test(frame);
  if (isNeutral) return kind !== "several";
  if (isDated(kind))
    return isIdentified || / on \{object\}$/.test(frame) || / (?:date|year)$|^(?:date|year|time) of /.test(label);
  const wantsNumber = / has (?:an? )?[^{]+ of \{object\}$/.test(frame) && !/ of$/.test(label);
  if (isNumeric(kind)) return isIdentified || wantsNumber || / has the [^{]+ \{object\}$/.test(frame);
  return isIdentified || !wantsNumber;
}
