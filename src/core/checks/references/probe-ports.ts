import { type Container, containersOf, namesIn, PROBES, probePortOf } from '../../graph/containers.js';
import type { GraphNode } from '../../graph/types.js';
import { listAt } from '../../objects/data.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';

/** Probes of a named port that the container lacks. The API server takes them, and they never succeed. */
export const probePorts: Check = {
  name: 'references',
  codes: { 'graph/missing-port': 'error' },
  prepare({ graph }) {
    return (node) => containersOf(graph, node).flatMap((container) => probesWithoutPort(node, container));
  },
};

function probesWithoutPort(node: GraphNode, container: Container): Report[] {
  return PROBES.flatMap((probe) => {
    const probed = probePortOf(container, probe);
    if (typeof probed?.value !== 'string' || /^\d+$/.test(probed.value)) return [];
    const name = probed.value;
    const ports = namesIn(listAt(container.value, ['ports']));
    if (ports.includes(name)) return [];
    return {
      code: 'graph/missing-port',
      part: name,
      field: probed.at,
      message: `${describeObject(node)} probes the port "${name}", which that container does not have.`,
      next: didYouMean(name, ports) ?? 'Give one of its ports that name, or probe by number.',
    };
  });
}
