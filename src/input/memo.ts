/** Remembers an answer about a node. A hub is asked about once for each link to it, and answering scans its own links. */
export function memo<Node extends object, Rest extends unknown[], Answer>(
  find: (node: Node, ...rest: Rest) => Answer,
): (node: Node, ...rest: Rest) => Answer {
  const answers = new WeakMap<Node, Answer>();
  return (node, ...rest) => {
    let answer = answers.get(node);
    if (answer === undefined) answers.set(node, (answer = find(node, ...rest)));
    return answer;
  };
}
