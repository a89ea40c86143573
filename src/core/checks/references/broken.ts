import { isNamed, type Selection } from '../../graph/facts/types.js';
import { plainId } from '../../graph/ids.js';
import { describeSelector } from '../../graph/labels.js';
import { faultsOf, isError } from '../../graph/resolve/faults.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';
import { Adviser } from './advice.js';
import { type BrokenReference, explain } from './explain.js';

export const UNKNOWN_REFERENCE = 'graph/unknown';

/** References to objects, keys and ports that do not exist, and selectors that match nothing. */
export const brokenReferences: Check = {
  name: 'references',
  codes: {
    'graph/missing-object': 'error',
    'graph/missing-key': 'error',
    'graph/missing-port': 'error',
    'graph/no-match': 'error',
    'graph/no-grant': 'error',
    [UNKNOWN_REFERENCE]: 'warning',
  },
  prepare({ graph, reportUnknown, notChecked }) {
    const adviser = new Adviser(graph);
    return (referrer) => {
      const reports: Report[] = [];
      for (const reference of referrer.facts.references) {
        for (const fault of faultsOf(graph, referrer, reference)) {
          if (fault.what === 'unknown') {
            notChecked(referrer, UNKNOWN_REFERENCE, 'References that lead outside what was read.');
            if (!reportUnknown) continue;
          }
          reports.push(reportOf(graph, { referrer, reference, fault }, adviser));
        }
      }
      return reports;
    };
  },
};

function reportOf(graph: Graph, broken: BrokenReference, adviser: Adviser): Report {
  const { referrer, reference, fault } = broken;
  const { predicate, next } = explain(broken, adviser);
  const doubt = 'doubt' in fault && fault.doubt ? ` ${fault.doubt}` : '';
  return {
    severity: isError(reference, fault) ? 'error' : 'warning',
    code: `graph/${fault.what}`,
    target: isNamed(reference)
      ? graph.index.idOf(reference.target)
      : selectionId(reference.selection, referrer),
    part: 'needed' in fault ? fault.needed.value : undefined,
    field: 'needed' in fault ? fault.needed.at : reference.field,
    message: `${describeObject(referrer)} ${predicate}.${doubt}`,
    next,
  };
}

function selectionId({ kind, namespaces, labels, description }: Selection, { cluster }: GraphNode): string {
  return plainId({
    cluster,
    namespace: namespaces?.[0] ?? '*',
    kind,
    name: `{${description ?? describeSelector(labels)}}`,
  });
}
