/** In sentences. A text is one paragraph up to `whole`, and beyond that is cut evenly. */
const PARAGRAPH = { whole: 7, most: 5 };

export function paragraphsOf(sentences: number): [first: number, end: number][] {
  const count = sentences <= PARAGRAPH.whole ? 1 : Math.ceil(sentences / PARAGRAPH.most);
  const startOf = (paragraph: number) => Math.floor((paragraph * sentences) / count);
  return Array.from({ length: count }, (_, paragraph) => [startOf(paragraph), startOf(paragraph + 1)]);
}
