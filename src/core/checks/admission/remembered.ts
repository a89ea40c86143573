import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import type { KubeObject } from '../../objects/object.js';
import type { Check, Report } from '../types.js';

interface Verdict {
  reports: Report[];
  notChecked: [code: string, message: string][];
}

interface Memory {
  /** The Kubernetes version and the definitions that the verdicts rest on. */
  basis: unknown[];
  verdicts: WeakMap<GraphNode, Verdict>;
}

/** Nearly every object gets this verdict, so they share it. */
const SOUND: Verdict = { reports: [], notChecked: [] };

/**
 * For a check that reads only its object, the Kubernetes version and CustomResourceDefinitions. When a graph is
 * checked again, as after each save under `graph serve`, it then looks only at the objects that have changed.
 */
export function remembered(check: Check): Check {
  const memories = new WeakMap<Graph, Memory>();
  return {
    ...check,
    async prepare(context) {
      if (!context.isRepeated) return check.prepare(context);
      const { graph, kubernetesVersion, crds = [] } = context;
      const definitions = graph.nodes().filter(({ kind }) => kind === 'CustomResourceDefinition');
      const basis = [kubernetesVersion, ...crds, ...definitions];
      const earlier = memories.get(graph);
      const verdicts =
        earlier && isSame(earlier.basis, basis) ? earlier.verdicts : new WeakMap<GraphNode, Verdict>();
      memories.set(graph, { basis, verdicts });

      let notChecked: Verdict['notChecked'] = [];
      const checkObject = await check.prepare({
        ...context,
        notChecked: (_node, code, message) => notChecked.push([code, message]),
      });
      const judge = (node: GraphNode, written: KubeObject): Verdict => {
        notChecked = [];
        const reports = checkObject(node, written);
        return reports.length + notChecked.length === 0 ? SOUND : { reports, notChecked };
      };
      return (node, written) => {
        const verdict = verdicts.get(node) ?? judge(node, written);
        verdicts.set(node, verdict);
        for (const [code, message] of verdict.notChecked) context.notChecked(node, code, message);
        return verdict.reports;
      };
    },
  };
}

function isSame(before: readonly unknown[], now: readonly unknown[]): boolean {
  return before.length === now.length && before.every((item, index) => item === now[index]);
}
