import type { Picture, PictureNode } from '../../core/graph/formats/picture.js';
import { byId, compareText, isClusterScope } from '../../core/graph/ids.js';
import { Multimap } from '../../core/graph/multimap.js';
import { OWNS } from '../../core/graph/owners.js';
import { groupBy } from '../../core/objects/collections.js';
import { printable } from '../text.js';
import { theme } from '../theme.js';
import { type Branch, formatBranches, formatNode } from './branches.js';

/** A chain that is deeper than this continues as a new root. */
const DEEPEST = 12;

interface Link {
  node: PictureNode;
  label: string;
}

/** Each namespace's objects, with what each uses and owns beneath it. An object is opened only once. */
export function formatTree(picture: Picture): string {
  if (picture.nodes.length === 0) return 'No objects.';
  const links = linksOf(picture);
  const linked = new Set(picture.nodes.flatMap(({ id }) => [...links.get(id)].map(({ node }) => node.id)));
  const shown = new Set<string>();

  function open(node: PictureNode, place: string, depth: number): Branch[] {
    shown.add(node.id);
    return [...links.get(node.id)].map(({ node: child, label }) => {
      const text = `${formatNode(child, place)} ${theme.faint(printable(label))}`;
      const isRepeat = shown.has(child.id) && links.get(child.id).size > 0;
      const belongsHere = child.place === place || (child.place === '' && links.get(child.id).size === 0);
      if (isRepeat) return { text: `${text} ${theme.faint('↑')}`, children: [] };
      return { text, children: belongsHere && depth < DEEPEST ? open(child, place, depth + 1) : [] };
    });
  }

  const rank = (node: PictureNode): number => rankOf(node, links.get(node.id).size > 0, linked.has(node.id));
  const starts = picture.nodes.filter(
    ({ id, state }) => ['present', 'broken'].includes(state) || !linked.has(id),
  );
  starts.sort((a, b) => rank(a) - rank(b) || byId(a, b));
  const places = groupBy(starts, ({ place }) => place);
  const sections = [...places.keys()].sort(clusterScopedLast).map((place): Branch => {
    const children: Branch[] = [];
    for (const node of places.get(place) ?? []) {
      if (shown.has(node.id)) continue;
      children.push({ text: formatNode(node, place), children: open(node, place, 0) });
    }
    return { text: theme.strong(printable(isClusterScope(place) ? `${place}(cluster)` : place)), children };
  });
  return sections
    .filter(({ children }) => children.length > 0)
    .map(formatBranches)
    .join('\n\n');
}

function linksOf({ nodes, edges }: Picture): Multimap<Link> {
  const byNodeId = new Map(nodes.map((node) => [node.id, node]));
  const links = new Multimap<Link>();
  for (const { from, to, type, count } of edges) {
    const [parent, child] = type === OWNS ? [to, from] : [from, to];
    const node = byNodeId.get(child);
    if (node) links.add(parent, { node, label: type ?? `×${count}` });
  }
  return links;
}

/** Orders roots as a request reaches them, and puts last what is likely to appear under something else. */
function rankOf({ kind, hasPods }: PictureNode, hasLinks: boolean, isLinked: boolean): number {
  const order = [
    /^(Ingress|.*Route|VirtualService)$/.test(kind),
    kind === 'Service',
    hasPods && !['Pod', 'ReplicaSet', 'Job'].includes(kind),
    hasLinks && !isLinked,
    hasLinks,
    true,
  ];
  return order.indexOf(true);
}

function clusterScopedLast(a: string, b: string): number {
  const key = (place: string): string => (isClusterScope(place) ? `${place}\uFFFF` : place);
  return compareText(key(a), key(b));
}
