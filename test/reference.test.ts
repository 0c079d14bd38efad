import { expect, test } from "vitest";
import { referencePage } from "./support/reference-page.js";

test("docs/reference.md has today's flags and fields; npm run reference rewrites it", async () => {
  await expect(referencePage()).toMatchFileSnapshot("../docs/reference.md");
});
