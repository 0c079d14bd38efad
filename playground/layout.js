const ROW = 40;
const TREE_GAP = 0.4;
/** Edges that are in no tree curve between the rows, and need room there. */
const CROSSED_ROWS = 1.6;

/**
 * Lays a graph out as trees that grow to the right, a leaf to a row, which leaves every label room and takes no search.
 * Sets each node's `position`, and gives the edges that the trees are made of.
 */
export function layOut(nodes, edges, gapFor) {
  const outgoing = new Map([...nodes.keys()].map((id) => [id, []]));
  for (const edge of edges) outgoing.get(edge.source).push(edge);
  const targets = new Set(edges.map(({ target }) => target));
  const branches = new Set();
  const depths = new Map();
  let row = 0;

  function grow(root) {
    depths.set(root, 0);
    const queue = [root];
    for (const id of queue) {
      for (const edge of outgoing.get(id)) {
        if (depths.has(edge.target)) continue;
        depths.set(edge.target, depths.get(id) + 1);
        branches.add(edge);
        queue.push(edge.target);
      }
    }
  }

  function placeRows(id) {
    const rows = outgoing
      .get(id)
      .filter((edge) => branches.has(edge))
      .map(({ target }) => placeRows(target));
    const y = rows.length > 0 ? (rows[0] + rows.at(-1)) / 2 : ROW * row++;
    nodes.get(id).position = { y };
    return y;
  }

  // A cycle has no node without incoming edges, so any node may have to be a root.
  for (const id of [...[...nodes.keys()].filter((id) => !targets.has(id)), ...nodes.keys()]) {
    if (depths.has(id)) continue;
    grow(id);
    placeRows(id);
    row += TREE_GAP;
  }

  if (branches.size < edges.length) for (const { position } of nodes.values()) position.y *= CROSSED_ROWS;

  for (let depth = 0, left = 0; ; depth++) {
    const column = [...nodes.values()].filter(({ id }) => depths.get(id) === depth);
    if (column.length === 0) return branches;
    for (const node of column) node.position.x = left + node.width / 2;
    const leaving = column.flatMap(({ id }) => outgoing.get(id));
    const parents = column.filter(({ id }) => outgoing.get(id).some((edge) => branches.has(edge)));
    left += Math.max(0, ...parents.map(({ width }) => width)) + Math.max(0, ...leaving.map(gapFor));
  }
}
