import { filledLines } from "../../input/formats/lines.js";
import { tryJson } from "../../system/json.js";
import type { TrainerEvent } from "./trainer-process.js";

export const LOSS_PLOT = "loss.svg";

const PLOT = { left: 56, top: 36, width: 560, height: 260 };
const COLOURS = { train: "#0072b2", dev: "#d55e00" };
const TICKS = 4;

type Losses = Record<keyof typeof COLOURS, [step: number, loss: number][]>;

/** Steps after a run's last checkpoint are taken again when it resumes, so their first losses are dropped. */
function lossesIn(log: string): Losses {
  let events: TrainerEvent[] = [];
  for (const { text } of filledLines(log)) {
    const event = tryJson(text) as TrainerEvent | undefined;
    if (!event) continue; // A kill may cut a line short.
    if (event.event === "start") events = events.filter(({ step }) => step <= event.step);
    else events.push(event);
  }
  const losses: Losses = { train: [], dev: [] };
  for (const event of events) {
    if (event.event === "dev") losses.dev.push([event.step, event.devLoss]);
    if (event.event === "progress" && event.loss !== undefined) losses.train.push([event.step, event.loss]);
  }
  return losses;
}

/** The least of 1, 2 or 5 times a power of ten by which the ticks reach the value. */
function tickFor(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most / TICKS));
  return power * ([1, 2, 5].find((factor) => factor * power * TICKS >= most) ?? 10);
}

/** The trainer's log as an SVG of the train and dev losses by step. */
export function lossPlot(log: string): string {
  const losses = lossesIn(log);
  const points = [...losses.train, ...losses.dev];
  const lastStep = Math.max(TICKS, ...points.map(([step]) => step));
  const [stepTick, lossTick] = [tickFor(lastStep), tickFor(Math.max(0.01, ...points.map(([, loss]) => loss)))];
  const x = (step: number): number => Math.round(PLOT.left + (PLOT.width * step) / lastStep);
  const y = (loss: number): number => Math.round(PLOT.top + PLOT.height * (1 - loss / lossTick / TICKS));
  const label = (left: number, top: number, anchor: string, text: string | number): string =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}">${text}</text>`;

  const axes = Array.from({ length: TICKS + 1 }, (_, tick) => [
    `<path d="M${PLOT.left} ${y(tick * lossTick)}h${PLOT.width}" stroke="#ddd"/>`,
    label(PLOT.left - 8, y(tick * lossTick) + 4, "end", Number((tick * lossTick).toPrecision(3))),
    ...(tick * stepTick <= lastStep ? [label(x(tick * stepTick), y(0) + 18, "middle", tick * stepTick)] : []),
  ]);
  const lines = (["train", "dev"] as const).map((name, place) => [
    `<g fill="${COLOURS[name]}">`,
    label(PLOT.left + 90 * place, 20, "start", `● ${name} loss`),
    `<polyline points="${losses[name].map(([step, loss]) => `${x(step)},${y(loss)}`).join(" ")}" fill="none" stroke="${COLOURS[name]}" stroke-width="2"/>`,
    ...losses[name].map(
      ([step, loss]) =>
        `<circle cx="${x(step)}" cy="${y(loss)}" r="3"><title>${name}, step ${step}: ${loss}</title></circle>`,
    ),
    "</g>",
  ]);
  const [width, height] = [PLOT.left + PLOT.width + 24, y(0) + 48];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="sans-serif" font-size="13">`,
    "<title>Train and dev loss by step</title>",
    '<rect width="100%" height="100%" fill="white"/>',
    ...[...axes, ...lines].flat(),
    label(PLOT.left + PLOT.width / 2, y(0) + 38, "middle", "step"),
    "</svg>\n",
  ].join("\n");
}
