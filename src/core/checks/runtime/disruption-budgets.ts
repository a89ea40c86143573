import { selectedWorkloads } from '../../graph/owners.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { valueAt } from '../../objects/data.js';
import type { Check } from '../types.js';
import { describeObject } from '../wording.js';

const REPLICATED_KINDS = ['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController', 'Rollout'];

/** PodDisruptionBudgets that allow no eviction, so that a node with one of their pods can never be drained. */
export const strictBudgets: Check = {
  name: 'runtime',
  codes: { 'runtime/no-eviction': 'warning' },
  prepare({ graph }) {
    return (budget) => {
      if (budget.kind !== 'PodDisruptionBudget' || budget.group !== 'policy') return [];
      const pods = selectedWorkloads(graph, budget).reduce(
        (sum, workload) => sum + mostPods(graph, workload),
        0,
      );
      const field = pods > 0 ? blockingField(budget, pods) : undefined;
      if (field === undefined) return [];
      return [
        {
          code: 'runtime/no-eviction',
          field: ['spec', field],
          message: `${describeObject(budget)} allows no eviction, so a node that runs one of its pods cannot be drained.`,
          next:
            field === 'minAvailable'
              ? 'Lower minAvailable, or run more replicas.'
              : 'Set maxUnavailable to at least 1.',
        },
      ];
    };
  },
};

/** Infinity where the objects set no limit. */
function mostPods(graph: Graph, workload: GraphNode): number {
  if (!REPLICATED_KINDS.includes(workload.kind)) return Infinity;
  const scaling = graph.index.referencesTo(workload).filter(({ rule }) => rule.type === 'SCALES');
  const scaler = scaling
    .map(({ referrer }) => graph.index.find(referrer))
    .find((node) => node?.kind !== 'VerticalPodAutoscaler');
  if (scaler) return Number(valueAt(scaler.object, ['spec', 'maxReplicas']) ?? Infinity);
  return Number(valueAt(workload.object, ['spec', 'replicas']) ?? 1);
}

function blockingField({ object }: GraphNode, pods: number): string | undefined {
  const maxUnavailable = valueAt(object, ['spec', 'maxUnavailable']);
  if (maxUnavailable === 0 || maxUnavailable === '0%') return 'maxUnavailable';
  return leastAvailable(valueAt(object, ['spec', 'minAvailable']), pods) >= pods ? 'minAvailable' : undefined;
}

/** Kubernetes rounds a percentage up. */
function leastAvailable(minAvailable: unknown, pods: number): number {
  if (typeof minAvailable === 'number') return minAvailable;
  const percent = Number.parseInt(String(minAvailable), 10);
  return Number.isFinite(pods) || percent === 100 ? Math.ceil((pods * percent) / 100) : 0;
}
