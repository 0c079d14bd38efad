import { expect, test } from "vitest";
import { isReversed } from "../../src/facts/verify/direction.js";

test.each([
  ["followed by", "Alder followed the Ember Tide and Birch.", true],
  ["followed by", "Alder followed the Ember Tide and followed Birch.", true],
  ["followed by", "Alder followed Elm which sold well and followed Birch.", false],
  ["followed by", "It follows Birch.", true],
  ["followed by", "Alder followed Ember Tide and was followed by Birch.", false],
  ["followed by", "Birch followed Alder.", false],
  ["owned by", "Alder owns Birch.", true],
  ["owned by", "Alder is owned jointly by Birch.", false],
  ["follows", "Alder is followed by Ember Tide, Salt Crown and Birch.", true],
  ["follows", "Alder is followed by Ember Tide and follows Birch.", false],
  ["follows", "Birch is followed by Alder.", false],
  ["replaces", "Alder was replaced by Birch.", true],
  ["blocks", "Alder is blocked by Task 7 and Birch.", true],
  ["cites", "Alder is cited by Birch.", true],
  ["stops", "Alder was stopped by Birch.", true],
  ["causes", "Alder is caused by Birch.", false],
  ["directed", "Alder was directed by Birch.", false],
  ["influenced", "Alder was influenced by Elm and Birch.", true],
  ["influenced", "Alder was influenced by Elm and influenced Birch.", false],
  ["payee", "Alder is paid by Birch.", true],
  ["payee", "Alder is paid to Birch.", false],
  ["payee", "Alder's payer is Birch.", true],
  ["lessor", "Birch is the lessee of Alder.", true],
  ["employee", "Alder is the employer of Birch.", false],
  ["assignee", "Alder is open and was assigned by Birch.", true],
  ["nominee", "Alder was nominated by Birch.", true],
  ["attendee", "Alder was attended by Birch.", false],
  ["sponsors", "Alder is sponsored by Birch.", false],
  ["parent", "Alder, whose child is Tobin, is a parent of Birch.", true],
  ["parent", "Birch, who is a baker, is a parent of Alder.", false],
  ["parent", "Alder has a parent called Birch.", false],
])("Alder | %s | Birch, told as: %s", (predicate, sentence, reversed) => {
  const hasPredicate = (other) => other === "influenced by";
  expect(isReversed({ subject: "Alder", predicate, object: "Birch" }, sentence, hasPredicate)).toBe(reversed);
});
