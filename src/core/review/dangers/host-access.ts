import { containersOf } from '../../graph/containers.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { listAt, stringAt, valueAt } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import { shortList } from '../../objects/wording.js';
import type { Comparison } from '../types.js';
import type { ChangedNode, DangerReport } from './danger.js';

export function newHostAccess({ before, after }: ChangedNode, comparison: Comparison): DangerReport[] {
  if (!after) return [];
  const had = before && hostAccessOf(comparison.before, before);
  const gained = [...hostAccessOf(comparison.after, after)].filter(([what]) => !had?.has(what));
  const [first] = gained;
  if (!first) return [];
  const message = `${after.id} gains access to its node: ${shortList(
    gained.map(([what]) => what),
    4,
  )}.`;
  return [{ code: 'danger/host-access', field: first[1], message }];
}

/** Each way in which a workload's Pods reach into their node, with the field that allows it. */
function hostAccessOf(graph: Graph, node: GraphNode): Map<string, FieldPath> {
  const access = new Map<string, FieldPath>();
  for (const { value, at, podSpec } of containersOf(graph, node)) {
    const privileged = ['securityContext', 'privileged'];
    if (valueAt(value, privileged) === true) access.set('a privileged container', [...at, ...privileged]);
    const podAt = at.slice(0, -2);
    for (const field of ['hostNetwork', 'hostPID', 'hostIPC']) {
      if (valueAt(podSpec, [field]) === true) access.set(field, [...podAt, field]);
    }
    for (const [index, volume] of listAt(podSpec, ['volumes']).entries()) {
      const path = stringAt(volume, ['hostPath', 'path']);
      if (path) access.set(`hostPath ${path}`, [...podAt, 'volumes', index]);
    }
  }
  return access;
}
