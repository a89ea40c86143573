import { isDeepStrictEqual } from 'node:util';
import { qualifiedId } from '../../graph/ids.js';
import { groupBy } from '../../objects/collections.js';
import { hookOf } from '../../objects/hooks.js';
import { originOf, type SourcedObject } from '../../objects/object.js';
import { describeOrigin } from '../../objects/origin.js';
import type { Check, Report } from '../types.js';

const NAME = ['metadata', 'name'];

/** Objects that are defined more than once. Only the last definition takes effect. */
export const duplicates: Check = {
  name: 'references',
  codes: { 'graph/duplicate': 'error' },
  prepare({ graph, written, sources = [] }) {
    if (written.size === sources.length * graph.clusters.length) return () => [];
    // A chart may give one name to a hook and to an ordinary object, since they exist at different times.
    const named = sources.filter(({ object }) => object.metadata.name !== undefined && !hookOf(object));
    const definitions = groupBy(named, ({ object }) => qualifiedId(graph.addressOf(object)));
    return (node) => {
      const all = definitions.get(qualifiedId({ ...node, cluster: undefined })) ?? [];
      return all.flatMap((later, index) => {
        const earlier = all[index - 1];
        return earlier ? reportOf(earlier, later) : [];
      });
    };
  },
};

function reportOf(earlier: SourcedObject, later: SourcedObject): Report {
  const { kind, metadata } = later.object;
  const isSame = isDeepStrictEqual(earlier.object, later.object);
  const first = describeOrigin(originOf(earlier, NAME));
  return {
    severity: isSame ? 'warning' : 'error',
    code: 'graph/duplicate',
    field: NAME,
    message: `${kind} "${metadata.name}" is already defined${isSame ? '' : ', differently,'} at ${first}.`,
    at: originOf(later, NAME),
    next: isSame ? 'Remove one of the two.' : 'Rename or remove one of the two.',
  };
}
