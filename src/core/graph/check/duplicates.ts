import { isDeepStrictEqual } from 'node:util';
import { originOf, type SourcedObject } from '../../objects/object.js';
import { describeOrigin } from '../../objects/origin.js';
import { qualifiedId } from '../ids.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';
import type { Finding } from './check.js';

const NAME = ['metadata', 'name'];

/** Objects that are defined more than once. Only the last definition takes effect, unless they agree. */
export function findDuplicates(
  graph: Graph,
  objects: readonly SourcedObject[],
  holders: readonly GraphNode[] = graph.nodes(),
): Finding[] {
  const asked = new Set(holders.map((node) => qualifiedId({ ...node, cluster: undefined })));
  const seen = new Map<string, SourcedObject>();
  const findings: Finding[] = [];
  for (const sourced of objects) {
    if (sourced.object.metadata.name === undefined) continue;
    const address = graph.addressOf(sourced.object);
    const key = qualifiedId(address);
    const earlier = seen.get(key);
    seen.set(key, sourced);
    if (!earlier || !asked.has(key)) continue;
    const isSame = isDeepStrictEqual(earlier.object, sourced.object);
    const first = describeOrigin(originOf(earlier, NAME));
    const id = graph.index.idOf(address);
    findings.push({
      severity: isSame ? 'warning' : 'error',
      code: 'graph/duplicate',
      holder: id,
      target: id,
      field: NAME.join('.'),
      message: `${address.kind} "${address.name}" is already defined${isSame ? '' : ', differently,'} at ${first}.`,
      at: originOf(sourced, NAME),
      next: isSame ? 'Remove one of the two.' : 'Rename or remove one of the two.',
    });
  }
  return findings;
}
