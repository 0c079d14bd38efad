/** The paper's two ablations, each with the templates that it does without. */
const TEMPLATES_OF = {
  sentences: ["plan", "open", "close"],
  relations: ["relation"],
};

export type Ablation = keyof typeof TEMPLATES_OF;
export const ABLATIONS = Object.keys(TEMPLATES_OF) as Ablation[];

/** Neither examples nor generation use what an adapter has no template for. */
export const ablated = (templates: Record<string, string>, ablation?: Ablation): Record<string, string> =>
  Object.fromEntries(Object.entries(templates).filter(([name]) => !ablation || !TEMPLATES_OF[ablation].includes(name)));
