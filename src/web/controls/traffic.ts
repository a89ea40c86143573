import type { Hop, PolicyEffect, TrafficPath } from '../../core/graph/views/traffic/types.js';
import type { View } from '../state/view.js';
import { h } from './dom.js';
import { objectRow } from './rows.js';

/** The request, then each object that it passes, then what stops it. */
export function pathRow(view: View, { request, hops, obstacle }: TrafficPath): Node {
  return h(
    'div',
    { className: `card way ${obstacle ? 'error' : 'routing'}` },
    request !== undefined && h('b', {}, request),
    ...hops.map((hop) => hopRow(view, hop)),
    obstacle !== undefined && h('b', {}, obstacle),
  );
}

export function policyRow(view: View, { id, rules }: PolicyEffect): Node {
  return h(
    'div',
    { className: 'card other' },
    hopRow(view, { id }),
    ...rules.map((rule) => h('p', {}, rule)),
  );
}

function hopRow(view: View, { id, port }: Hop): Node {
  const object = view.model.object(id);
  // A filter can leave an object out of a saved page.
  return object ? objectRow(view, object, port && `port ${port}`) : h('p', {}, id);
}
