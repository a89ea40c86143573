import { groupBy } from '../../objects/collections.js';
import type { Picture, PictureEdge, PictureNode } from './picture.js';
import { BACKWARD_EDGES } from './roles.js';
import { withStacks } from './stacks.js';

const ISOLATED_PER_ROW = 4;

/** Stacks, orders and turns the picture's parts so that Graphviz lays it out well. */
export function arranged(picture: Picture): Picture {
  const { nodes, edges } = withStacks(picture);
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const isolated = nodes.filter(({ id }) => !linked.has(id));
  const turned = edges.map((edge): PictureEdge => {
    return BACKWARD_EDGES.includes(edge.type ?? '') ? { ...edge, layout: 'backward' } : edge;
  });
  // Graphviz fills the page from the bottom up.
  const fromTheTop = [...nodes.filter(({ id }) => linked.has(id)), ...isolated];
  return { nodes: fromTheTop.reverse(), edges: [...turned.reverse(), ...rowsOf(isolated)] };
}

/** Nodes that no edge joins would otherwise make one long column. */
function rowsOf(isolated: readonly PictureNode[]): PictureEdge[] {
  const places = groupBy(isolated, ({ place }) => place);
  return [...places.values()].flatMap((members) => {
    const ids = members.map(({ id }) => id);
    return ids.flatMap((to, index): PictureEdge[] => {
      const from = index % ISOLATED_PER_ROW > 0 ? ids[index - 1] : undefined;
      return from === undefined ? [] : [{ from, to, layout: 'hidden' }];
    });
  });
}
