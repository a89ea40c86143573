import { FAINT_EDGES, OBVIOUS_EDGES, wordsFor } from '../../core/graph/formats/roles.js';
import type { PageObject } from '../../core/inspect/page-data.js';
import type { Link, Model } from '../state/model.js';
import type { Arrow } from './scene.js';

const LONGEST_LABEL = 36;

/** Where a link carries or governs traffic, it is drawn the way that the traffic flows. */
export function arrowsOf(model: Model, { from, to, type }: Link): Arrow[] {
  const arrow = (start: PageObject, end: PageObject, label?: string): Arrow => {
    return { from: start.id, to: end.id, type, label };
  };
  if (type === 'ATTACHED_TO') return [arrow(to, from)];
  if (type === 'ALLOWS_FROM') return [arrow(to, from, 'allowed in')];
  if (type === 'ALLOWS_TO') return [arrow(from, to, 'allowed out')];
  const effects =
    type === 'SELECTS_NP' ? model.trafficOf(to)?.policies.filter(({ id }) => id === from.id) : [];
  if (effects?.length) {
    return effects.map(({ direction }) => {
      // Both arrows lie on one line, so they share a label.
      const label = effects.length > 1 ? 'ingress, egress' : direction;
      return direction === 'ingress' ? arrow(from, to, label) : arrow(to, from, label);
    });
  }
  const traffic = model.trafficBetween(from, to);
  if (traffic) return [{ ...arrow(from, to, summaryOf([...traffic.labels])), isBlocked: traffic.isBlocked }];
  const isPlain = OBVIOUS_EDGES.test(type) || FAINT_EDGES.test(type);
  return [arrow(from, to, isPlain ? undefined : wordsFor(type))];
}

/** The panel has all of them, whole. */
function summaryOf([first, ...others]: readonly string[]): string | undefined {
  if (first === undefined) return undefined;
  const cut = (line: string): string =>
    line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL - 1)}…` : line;
  const short = first.split('\n').map(cut).join('\n');
  return others.length > 0 ? `${short} (+${others.length})` : short;
}
