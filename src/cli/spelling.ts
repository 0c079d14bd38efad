import type { Spelling } from "../core/spelling.js";

export const AS_FLAGS: Spelling = {
  ...{ opening: "--", joint: " --", equals: " ", values: "quoted" },
  renamed: { domains: "domain", conceptNet: "conceptnet" },
};
