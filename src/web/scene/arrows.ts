import { FAINT_EDGES, OBVIOUS_EDGES, wordsFor } from '../../core/graph/formats/roles.js';
import type { Link, Model } from '../state/model.js';
import type { Arrow } from './scene.js';

const LONGEST_LABEL = 36;

/** Where a link carries or governs traffic, it is drawn the way that the traffic flows. */
export function arrowOf(model: Model, { from, to, type }: Link): Arrow {
  const forward = { from: from.id, to: to.id, type };
  const backward = { from: to.id, to: from.id, type };
  if (type === 'ATTACHED_TO') return backward;
  if (type === 'ALLOWS_FROM') return { ...backward, label: 'allowed in' };
  if (type === 'ALLOWS_TO') return { ...forward, label: 'allowed out' };
  if (type === 'SELECTS_NP') {
    const { directions = [] } = model.trafficOf(to)?.policies.find(({ id }) => id === from.id) ?? {};
    return { ...(directions[0] === 'egress' ? backward : forward), label: directions.join(', ') };
  }
  const traffic = model.trafficBetween(from, to);
  if (traffic) return { ...forward, label: summaryOf([...traffic.labels]), isBlocked: traffic.isBlocked };
  const isPlain = OBVIOUS_EDGES.test(type) || FAINT_EDGES.test(type);
  return { ...forward, label: isPlain ? undefined : wordsFor(type) };
}

/** The panel has all of them, whole. */
function summaryOf([first, ...others]: readonly string[]): string | undefined {
  if (first === undefined) return undefined;
  const cut = (line: string): string =>
    line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL - 1)}…` : line;
  const short = first.split('\n').map(cut).join('\n');
  return others.length > 0 ? `${short} (+${others.length})` : short;
}
