import { Once } from "../../core/once.js";
import { type Fact, isFlag } from "../fact.js";
import type { Sort } from "../phrases/book.js";
import { type Form, formOf, isWords } from "../phrases/forms.js";
import type { Ends } from "../phrases/phrasing.js";
import { articleFor } from "../wording/inflect.js";

/** Some 20 MB. What is forgotten is worked out again, with the same result. */
const MOST_KEPT = 50_000;

/** A stand-in shows only its form or its sort, since whatever a model infers from it is taken to hold for every record. */
const OF_FORM: Partial<Record<Form, string>> = {
  ...{ year: "1987", date: "March 14, 2016", late: "April 12, 2032", time: "10:30", month: "March" },
  ...{ code: "KX-204", people: "Welsh", prose: "this is the first of the notes on it" },
};
const OF_SORT: Record<Sort, [subject: string, object: string]> = {
  person: ["Mara Quell", "Ivo Renn"],
  organisation: ["Norvex Group", "Baltor Ltd"],
  place: ["Drassel", "Tolmark"],
  building: ["Kestra House", "Ulmet Hall"],
  goods: ["Norvex K20", "Baltor X5"],
  vehicle: ["Norvex GT", "Baltor GT"],
  food: ["Norvex Original", "Baltor Classic"],
  work: ["The Salt Hours", "A Winter Ledger"],
  software: ["vel-core", "ost-sync"],
  animal: ["Tuppet", "Kibo"],
  plant: ["Salvia Norvex", "Rosa Baltor"],
  chemical: ["Velotrin", "Cardexa"],
  event: ["Norvex 2020", "Baltor 2021"],
  record: ["Record 4471", "Record 9028"],
  other: ["Norvex", "Baltor"],
};

function standIn(value: string, sort: Sort = "other"): string {
  const form = formOf(value);
  if (form === "name") return OF_SORT[sort][1];
  if (!isWords(form)) return OF_FORM[form] ?? value.replace(/\d[\d,.]*/g, (number) => (number === "1" ? number : "24"));
  // The best wording of plain words depends on the last.
  return form === "adverbial" || / (?:of|for|in|on|and) /.test(value) ? value : (value.split(" ").at(-1) as string);
}

/** The fact with stand-ins for its values. All facts that take the same grammar have the same one. */
export function shapeOf(fact: Fact, ends: Ends): Fact {
  const object = isFlag(fact) ? String(/^(?:true|yes)$/i.test(fact.object)) : standIn(fact.object, ends.object?.sort);
  const frame = fact.frame?.replace(/\ban?(?= \{object\})/, articleFor(object));
  return { subject: OF_SORT[ends.subject.sort][0], predicate: fact.predicate, object, frame };
}

/** What the models made of each shape. That depends on the shape alone, so a record's text is the same whatever came before it. */
export class Shapes {
  private readonly answers = new Once<unknown>();

  answer<Answer>(shape: Fact, question: string, work: () => Promise<Answer>): Promise<Answer> {
    if (this.answers.size > MOST_KEPT) this.answers.delete(this.answers.keys().next().value as string);
    const key = [shape.subject, shape.predicate, shape.frame, shape.object, question].join("\n");
    return this.answers.of(key, work) as Promise<Answer>;
  }
}
