import { existsSync } from "node:fs";
import { chromium } from "playwright-core";

const PATH = process.env.GRAPHTELL_CHROMIUM || "/usr/bin/chromium";

/** Skips, saying how to get one, where there is no browser. */
export function needChromium(context: { skip(condition: boolean, note: string): void }) {
  context.skip(!existsSync(PATH), "needs Chromium: apt-get install chromium, or set GRAPHTELL_CHROMIUM");
}

export const launchChromium = () => chromium.launch({ executablePath: PATH });
