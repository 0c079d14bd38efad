import { expect, test } from "vitest";
import { lostValues } from "../../../src/lab/evaluation/omissions.js";

test.for([
  ["Adolfo_Suárez", "adolfo suarez", false],
  ["Alan_Martin_(association_football_player)", "Alan Martin", false],
  ["Abilene,_Texas", "Abilene", false],
  ["2777.0", "2,777 metres", false],
  ['"1923-03-08"', "March 8th, 1923", false],
  ['"Trance"@en', "trance", false],
  ["2777.0", "2776 metres", true],
  ["1.5", "1 or 5", true],
  ["University_of_Texas", "Texas", true],
  ["Rome", "Romeo", true],
])("is %s lost from %j? %s", ([object, text, lost]) => {
  expect(lostValues([["Subject", "has", object]], `Subject has ${text}.`)).toEqual(lost ? [object] : []);
});
