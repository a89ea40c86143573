import { qualifiedId } from '../../graph/ids.js';
import { groupBy } from '../../objects/collections.js';
import type { Check } from '../types.js';

/** What went wrong while a Flux or Argo CD object was followed, such as a path that does not exist. */
export const sourceFaults: Check = {
  name: 'references',
  codes: { 'gitops/missing-path': 'error', 'gitops/cycle': 'error', 'gitops/unset-variable': 'warning' },
  prepare({ graph, faults = [] }) {
    const byObject = groupBy(faults, ({ source }) => qualifiedId(graph.addressOf(source.object)));
    if (byObject.size === 0) return () => [];
    return (node) =>
      (byObject.get(qualifiedId({ ...node, cluster: undefined })) ?? []).map(
        ({ source, ...report }) => report,
      );
  },
};
