import { type Container, containersOf, namesIn } from '../../graph/containers.js';
import type { GraphNode } from '../../graph/types.js';
import { listAt, stringAt, valueAt } from '../../objects/data.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';

const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'];

/** Probes of a named port that the container lacks. The API server takes them, and they never succeed. */
export const probePorts: Check = {
  name: 'references',
  codes: { 'graph/missing-port': 'error' },
  prepare({ graph }) {
    return (node) => containersOf(graph, node).flatMap((container) => probesWithoutPort(node, container));
  },
};

function probesWithoutPort(node: GraphNode, { value: container, at }: Container): Report[] {
  return PROBES.flatMap((probe) => {
    const field = [probe, valueAt(container, [probe, 'tcpSocket']) ? 'tcpSocket' : 'httpGet', 'port'];
    const name = stringAt(container, field);
    if (name === undefined || /^\d+$/.test(name)) return [];
    const ports = namesIn(listAt(container, ['ports']));
    if (ports.includes(name)) return [];
    return {
      code: 'graph/missing-port',
      part: name,
      field: [...at, ...field],
      message: `${describeObject(node)} probes the port "${name}", which that container does not have.`,
      next: didYouMean(name, ports) ?? 'Give one of its ports that name, or probe by number.',
    };
  });
}
