import type { AdapterManifest } from "../../core/adapter.js";
import { barsCommerce } from "../../core/license.js";
import { spelt } from "../../core/spelling.js";
import { type HeldOutScores, scoreRows } from "./held-out.js";
import { LOSS_PLOT } from "./loss-plot.js";

const CREDITS = {
  WebNLG:
    "WebNLG is by Claire Gardent, Anastasia Shimorina, Shashi Narayan, Laura Perez-Beltrachini and their crowd writers, " +
    "from DBpedia's triples (CC BY-NC-SA 4.0).",
  Rel2Text: "Rel2Text is by Zdeněk Kasner, Ioannis Konstas, Ondřej Dušek and their crowd writers (Apache-2.0).",
};

interface Details {
  parent?: AdapterManifest;
  strength?: number;
  heldOut?: HeldOutScores;
  hasPlot?: boolean;
}

/** An adapter folder's README.md. */
export function adapterCard(
  { name, base, license, training }: AdapterManifest,
  { parent, strength = 1, heldOut, hasPlot }: Details = {},
): string {
  const counted = (count: number) => count.toLocaleString("en");
  const { data, steps, examples, minutes, devLoss } = training;
  const lines = [
    `# ${name}`,
    "",
    `A LoRA adapter with which graphtell writes texts for knowledge graphs. Give this folder to \`${spelt("adapter")}\`.`,
    "",
    `- **Base:** ${base.name}${base.revision ? ` at \`${base.revision}\`` : ""}`,
    ...(parent
      ? [
          `- **Continued from:** ${parent.name === name ? "earlier weights" : parent.name} (\`${parent.weights.sha256.slice(0, 12)}\`), whose training is counted here`,
        ]
      : []),
    `- **Data:** ${data.join("; ")}`,
    ...(steps === 0
      ? []
      : [`- **Training:** ${counted(steps)} steps, ${counted(examples)} examples, ${counted(minutes)} minutes`]),
    ...(devLoss === null ? [] : [`- **Dev loss:** ${devLoss}`]),
    ...(strength === 1 ? [] : [`- **Strength:** multiplied by ${strength}, after training and the dev loss`]),
    `- **Licence:** ${license ?? "none stated"}${barsCommerce(license) ? ", from its data. Not for commercial use." : ""}`,
    ...(heldOut ? ["", ...scoreTable(heldOut)] : []),
    ...(hasPlot ? ["", `![The loss, step by step](${LOSS_PLOT})`] : []),
    ...Object.entries(CREDITS).flatMap(([corpus, credit]) =>
      data.some((name) => name.split(/[ ,]/)[0] === corpus) ? ["", credit] : [],
    ),
  ];
  return `${lines.join("\n")}\n`;
}

function scoreTable(scores: HeldOutScores): string[] {
  const [head = [], ...rows] = scoreRows(scores);
  return [head, ["---", "---:", "---:"], ...rows].map((cells) => `| ${cells.join(" | ")} |`);
}
