import type { FieldChange } from '../diff/fields.js';
import type { ObjectChange } from '../diff/objects.js';
import { impactOf } from '../graph/analyses/impact.js';
import { type Usage, usersOf } from '../graph/analyses/users.js';
import { kindKey } from '../graph/ids.js';
import type { Graph } from '../graph/store/graph.js';
import type { GraphNode } from '../graph/types.js';
import { stringAt, valueAt } from '../objects/data.js';
import { parseKubePath } from '../objects/field-path.js';
import type { Comparison, Restart } from './types.js';

/** Their controllers replace the Pods when the template changes. */
const ROLLING_KINDS = new Set([
  'Deployment.apps',
  'StatefulSet.apps',
  'DaemonSet.apps',
  'Rollout.argoproj.io',
  'DeploymentConfig.apps.openshift.io',
]);

/** These watch or guard a workload, and do not suffer when it restarts. */
const BYSTANDER = /Policy$|Monitor$|Autoscaler$|^PodDisruptionBudget$|^ScaledObject$/;

/** The workloads whose Pods the change replaces. */
export function findRestarts(comparison: Comparison): Restart[] {
  const { after, changes } = comparison;
  const reasons = new Map<GraphNode, Set<string>>();
  const add = (node: GraphNode, reason: string): void => {
    reasons.set(node, (reasons.get(node) ?? new Set<string>()).add(reason));
  };
  const renamed = new Map(
    changes.filter(({ formerId }) => formerId).map(({ id, after }) => [after?.object.metadata.name, id]),
  );
  for (const change of changes) {
    const node = after.node(change.id);
    if (!node || change.action !== 'update') continue;
    if (rollsOut(node)) {
      for (const field of change.fields.filter(isInTemplate)) {
        add(node, renamed.get(String(field.after)) ?? describeField(field));
      }
    }
    for (const { referrer } of readersOf(after, change)) {
      if (rollsOut(referrer) && isReloaded(referrer, node)) add(referrer, node.id);
    }
  }
  return [...reasons].map(([node, why]) => ({
    id: node.id,
    reasons: [...why],
    downtime: stringAt(node.object, ['spec', 'strategy', 'type']) === 'Recreate',
    dependents: dependentsOf(after, node),
  }));
}

/** Who reads the keys that changed in a ConfigMap or Secret. */
export function readersOf(graph: Graph, { id, action, formerId, fields }: ObjectChange): Usage[] {
  const node = graph.node(id);
  const isConfig = node?.group === '' && (node.kind === 'ConfigMap' || node.kind === 'Secret');
  if (!isConfig || action !== 'update' || formerId) return [];
  const paths = fields.map(({ path }) => parseKubePath(path));
  const keys = paths.filter(([map]) => map === 'data' || map === 'binaryData').map(([, key]) => String(key));
  return keys.length > 0 ? usersOf(graph, node, keys) : [];
}

function rollsOut(node: GraphNode): boolean {
  const isManual = stringAt(node.object, ['spec', 'updateStrategy', 'type']) === 'OnDelete';
  return ROLLING_KINDS.has(kindKey(node)) && !isManual && valueAt(node.object, ['spec', 'replicas']) !== 0;
}

function isInTemplate({ path }: FieldChange): boolean {
  return path.startsWith('spec.template.');
}

/** Whether the workload asks Stakater's Reloader to restart it when this ConfigMap or Secret changes. */
function isReloaded(workload: GraphNode, config: GraphNode): boolean {
  const annotation = ({ object }: GraphNode, name: string): string | undefined =>
    stringAt(object, ['metadata', 'annotations', name]) ??
    stringAt(object, ['spec', 'template', 'metadata', 'annotations', name]);
  const isOn = (node: GraphNode, name: string): boolean => annotation(node, name) === 'true';
  const typed = `${config.kind.toLowerCase()}.reloader.stakater.com`;
  const listed = annotation(workload, `${typed}/reload`)?.split(',') ?? [];
  return (
    isOn(workload, 'reloader.stakater.com/auto') ||
    isOn(workload, `${typed}/auto`) ||
    (isOn(workload, 'reloader.stakater.com/search') && isOn(config, 'reloader.stakater.com/match')) ||
    listed.some((name) => name.trim() === config.name)
  );
}

/** `image` for `spec.template.spec.containers[0].image`, and `volumes` for anything below the Pod's volumes. */
function describeField({ path }: FieldChange): string {
  const [part = '', field = part, , containerField] = parseKubePath(path).slice(2);
  const isInContainer = field === 'containers' || field === 'initContainers';
  return String(isInContainer ? (containerField ?? field) : field);
}

function dependentsOf(graph: Graph, { id }: GraphNode): string[] {
  const isBystander = (step: string): boolean => BYSTANDER.test(graph.node(step)?.kind ?? '');
  return impactOf(graph, id)
    .filter((affected) => graph.node(affected.id) && !affected.path.some(isBystander))
    .map((affected) => affected.id);
}
