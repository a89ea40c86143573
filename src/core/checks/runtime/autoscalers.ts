import { containersOf, keepsRunning } from '../../graph/containers.js';
import { isNamed } from '../../graph/facts/types.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { listAt, stringAt, valueAt } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import type { Check } from '../types.js';
import { describeObject } from '../wording.js';

/** A target that is a share of a request. */
interface Utilization {
  resource: string;
  /** Absent for all containers of the pod. */
  container?: string;
  field: FieldPath;
}

/**
 * Autoscalers that cannot compute a utilization, since a container has no request. It is a warning, because a
 * LimitRange or a webhook that is not among the objects may add one.
 */
export const autoscalersWithoutRequest: Check = {
  name: 'runtime',
  codes: { 'runtime/no-request': 'warning' },
  prepare({ graph }) {
    return (autoscaler) => {
      if (autoscaler.kind !== 'HorizontalPodAutoscaler') return [];
      const scaling = autoscaler.facts.references.filter(isNamed).find(({ rule }) => rule.type === 'SCALES');
      const workload = scaling && graph.index.find(scaling.target);
      if (!workload) return [];
      return utilizationsOf(autoscaler).flatMap((utilization) => {
        const { resource, field } = utilization;
        const container = containerWithoutRequest(graph, workload, utilization);
        if (container === undefined || hasDefaultRequest(graph, workload, resource)) return [];
        return {
          code: 'runtime/no-request',
          target: workload.id,
          part: resource,
          field,
          message: `${describeObject(autoscaler)} scales by ${resource} utilization, but the container "${container}" of ${workload.kind} "${workload.name}" has no ${resource} request.`,
          next: `Set resources.requests.${resource} on the container, or scale by averageValue.`,
        };
      });
    };
  },
};

function utilizationsOf({ object }: GraphNode): Utilization[] {
  const metrics = listAt(object, ['spec', 'metrics']);
  // This is the default of autoscaling/v2, and all that autoscaling/v1 can say.
  if (metrics.length === 0) return [{ resource: 'cpu', field: ['spec', 'scaleTargetRef'] }];
  return metrics.flatMap((metric, index) => {
    const source = valueAt(metric, ['resource']) ?? valueAt(metric, ['containerResource']);
    const resource = stringAt(source, ['name']);
    if (resource === undefined || stringAt(source, ['target', 'type']) !== 'Utilization') return [];
    return { resource, container: stringAt(source, ['container']), field: ['spec', 'metrics', index] };
  });
}

function containerWithoutRequest(
  graph: Graph,
  workload: GraphNode,
  { resource, container }: Utilization,
): string | undefined {
  const lacking = containersOf(graph, workload)
    .filter(keepsRunning)
    .find(({ value, podSpec }) => {
      if (container !== undefined)
        return stringAt(value, ['name']) === container && !hasRequest(value, resource);
      return !hasRequest(value, resource) && !hasRequest(podSpec, resource);
    });
  return lacking && stringAt(lacking.value, ['name']);
}

/** A limit with no request sets the request too. */
function hasRequest(spec: unknown, resource: string): boolean {
  return ['requests', 'limits'].some((field) => valueAt(spec, ['resources', field, resource]) !== undefined);
}

function hasDefaultRequest(graph: Graph, { cluster, namespace }: GraphNode, resource: string): boolean {
  const ranges = graph.index.matches(
    { kind: 'LimitRange', group: '', namespaces: [namespace], labels: [] },
    cluster,
  );
  const limits = [...ranges].flatMap(({ object }) => listAt(object, ['spec', 'limits']));
  return limits.some((limit) => {
    return ['defaultRequest', 'default', 'max', 'min'].some(
      (field) => valueAt(limit, [field, resource]) !== undefined,
    );
  });
}
