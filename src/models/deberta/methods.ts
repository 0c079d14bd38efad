import type { Judgement } from "../../core/model.js";
import type { Device } from "../ggml/device.js";
import type { CheckerMethods, Defer } from "../process/protocol.js";
import { Network } from "./network.js";
import { runTrial } from "./trial.js";

/** Enough to make the weights worth reading, and few enough that the writer soon has its turn. */
const TOKENS_A_STEP = 384;

interface Waiting {
  tokens: number[];
  resolve(judgement: Judgement | null): void;
  reject(error: unknown): void;
}

/** Pairs that wait together are judged together, unpadded. */
export function createMethods(device: Device, path: string, defer: Defer): CheckerMethods {
  let loaded: Network | undefined;
  const network = () => (loaded ??= new Network(device, path));
  const waiting = new Map<number, Waiting>();
  let isScheduled = false;

  const schedule = (): void => {
    if (isScheduled || waiting.size === 0) return;
    isScheduled = true;
    defer(step);
  };
  const step = (): void => {
    const batch: Waiting[] = [];
    let room = TOKENS_A_STEP;
    for (const [id, pair] of waiting) {
      if ((room -= pair.tokens.length) < 0 && batch.length > 0) break;
      waiting.delete(id);
      batch.push(pair);
    }
    try {
      const judgements = batch.length > 0 ? network().judge(batch.map(({ tokens }) => tokens)) : [];
      judgements.forEach((judgement, index) => batch[index]!.resolve(judgement));
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    isScheduled = false;
    schedule();
  };

  return {
    describe: () => device.report,
    load: () => void network(),
    trial: () => runTrial(network()),
    async judge(id, premise, hypothesis) {
      const tokens = network().encode(premise, hypothesis);
      if (tokens.length > network().limit) return null;
      return new Promise((resolve, reject) => {
        waiting.set(id, { tokens, resolve, reject });
        schedule();
      });
    },
    close(id) {
      waiting.get(id)?.resolve(null);
      waiting.delete(id);
    },
  };
}
