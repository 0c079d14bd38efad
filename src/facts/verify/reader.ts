import type { Fact, HouseStyle } from "../fact.js";
import type { Metered } from "../../models/metered.js";
import type { Reading } from "../../core/model.js";
import { ANSWERS, type Templates } from "../bdmg/prompts.js";
import { Disguise } from "../text/stand-ins.js";

const [YES] = ANSWERS;

/** No prompt this short can pass a model's window, so its tokens need no counting. */
const SURELY_FITS = 400;

/** Puts BDMG's backward questions (§3.3) to the model. Repair asks many of them twice, so answers are kept. */
export class Reader {
  private readonly stated = new Map<string, Promise<number>>();
  private readonly added = new Map<string, Promise<string | undefined>>();
  readonly thresholds: { stated: number; added: number };
  readonly style?: HouseStyle;

  constructor(
    private readonly model: Metered,
    private readonly templates: Templates,
    private readonly unspellable: readonly string[],
    { style, ...thresholds }: Reader["thresholds"] & { style?: HouseStyle },
  ) {
    this.thresholds = thresholds;
    this.style = style;
  }

  /** The closed form: how likely it is that the text states the fact. */
  async states(text: string, fact: Fact): Promise<number> {
    const sources = await this.sources(text, [fact], (shown, [hidden]) => this.templates.stated(shown, hidden as Fact));
    const answers = sources.map((source) =>
      remember(this.stated, source, () => this.model.reading(source, chanceOfYes)),
    );
    return Math.max(0, ...(await Promise.all(answers)));
  }

  /** The open form: the relation that the text gives between the fact's ends. */
  async relation(text: string, fact: Fact): Promise<string | undefined> {
    const [source] = await this.sources(text, [fact], (shown, [hidden]) =>
      this.templates.relation(shown, hidden as Fact),
    );
    if (source === undefined) return undefined;
    const [best] = await this.model.reading(source, (reading) => reading.write("", { maxTokens: 24, stop: [] }));
    return best?.text || undefined;
  }

  /** The words by which the sentence says more than the facts, if it does. */
  async additions(sentence: string, facts: readonly Fact[]): Promise<string[]> {
    const ask = async (reading: Reading): Promise<string | undefined> => {
      if ((await chanceOfYes(reading)) < this.thresholds.added) return undefined;
      return (await reading.write(`${YES}:`, { maxTokens: 24, stop: [] }))[0]?.text;
    };
    const sources = await this.sources(sentence, facts, (shown, hidden) => this.templates.added(shown, hidden));
    const answers = sources.map((source) => remember(this.added, source, () => this.model.reading(source, ask)));
    return (await Promise.all(answers)).flatMap((words) => words ?? []);
  }

  /** One prompt, or for a text too long for the model, several over overlapping windows of it. */
  private async sources(
    text: string,
    facts: readonly Fact[],
    render: (text: string, facts: Fact[]) => string,
  ): Promise<string[]> {
    const disguise = new Disguise(facts, { unspellable: this.unspellable });
    const fits = async (source: string): Promise<boolean> => {
      if (source.length <= SURELY_FITS) return true;
      const { tokens, limit } = await this.model.inspect(source);
      return tokens <= limit;
    };
    const shown = disguise.hide(text);
    for (let width = Math.min(shown.length, 1500); width >= Math.min(shown.length, 50); width = Math.floor(width / 2)) {
      const count = width >= shown.length ? 1 : Math.ceil((2 * shown.length) / width) - 1;
      const windows = Array.from({ length: count }, (_, n) => shown.slice((n * width) / 2, (n * width) / 2 + width));
      const sources = windows.map((window) => render(window, disguise.facts));
      if ((await Promise.all(sources.map(fits))).every(Boolean)) return sources;
      if (width === 0) break;
    }
    return [];
  }
}

async function chanceOfYes(reading: Reading): Promise<number> {
  const [choice] = await reading.choose([{ written: "", choices: ANSWERS }]);
  const probability = choice?.probability ?? 1;
  return choice?.index === ANSWERS.indexOf(YES) ? probability : 1 - probability;
}

function remember<Value>(known: Map<string, Value>, key: string, compute: () => Value): Value {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as Value;
}
