import type { PageObject } from '../../core/inspect/page-data.js';
import type { Link, Model } from './model.js';

interface Hit {
  depth: number;
  /** The last edge on a shortest way here. The start, and what it contains, have none. */
  via?: Link;
}

/** The start and all that would break with it, nearest first. */
export type Blast = ReadonlyMap<PageObject, Hit>;

/** The walk of `graph impact`, done here since a saved page has no server to ask. A test holds them equal. */
export function blastOf(model: Model, start: PageObject): Blast {
  const hits = new Map<PageObject, Hit>([[start, { depth: 0 }]]);
  for (const object of model.contentsOf(start)) if (object !== start) hits.set(object, { depth: 1 });
  for (const [object, { depth }] of hits) {
    const users = model.incoming(object).filter(({ type }) => type !== 'CREATES');
    const creations = model.outgoing(object).filter(({ type }) => type === 'CREATES');
    for (const via of [...users, ...creations]) {
      const next = via.to === object ? via.from : via.to;
      if (!hits.has(next)) hits.set(next, { depth: depth + 1, via });
    }
  }
  return hits;
}
