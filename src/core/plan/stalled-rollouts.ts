import { isDeepStrictEqual } from 'node:util';
import { hasReason } from '../cluster/errors.js';
import { conditionOf, countAt } from '../health/status.js';
import { describeAddress } from '../ledger/address.js';
import type { Clusters } from '../ledger/session.js';
import { listAt, stringAt, valueAt } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import { type KubeObject, nameOf } from '../objects/object.js';
import type { Operation } from './types.js';

export const POD = { apiVersion: 'v1', kind: 'Pod' } as const;

/** The reasons for which a container waits when nothing is wrong. */
const STARTING = new Set(['ContainerCreating', 'PodInitializing']);

/**
 * A StatefulSet replaces no Pod while one of them is not ready, so a corrected template never reaches the Pod that
 * the faulty one broke. This adds the deletion of such Pods to the operation, and warns of what only a person may do.
 */
export async function finishRollout(
  operation: Operation,
  clusters: Clusters,
): Promise<{ operation: Operation; problems: Problem[] }> {
  const { desired, live, action, isGuest } = operation;
  const isWritten =
    (action === 'update' || action === 'unchanged') &&
    !isGuest &&
    !operation.shipper &&
    !desired.policy.readOnly;
  if (!live || !isWritten || desired.address.group !== 'apps') return { operation, problems: [] };
  if (desired.address.kind !== 'StatefulSet') return { operation, problems: pausedByHand(operation) };
  const stuckPods = (await findStuckPods(operation, live, clusters)).map(nameOf);
  if (stuckPods.length === 0) return { operation, problems: [] };
  if (stringAt(operation.result ?? live, ['spec', 'updateStrategy', 'type']) === 'OnDelete') {
    const command = `delete pod ${stuckPods.join(' ')}`;
    return { operation, problems: [needsStep(operation, 'replaces a Pod only when it is deleted', command)] };
  }
  const note = [operation.note, `deletes the stuck Pod ${stuckPods.join(', ')}`].filter(Boolean).join('; ');
  return { operation: { ...operation, action: 'update', stuckPods, note }, problems: [] };
}

export function changesPodTemplate({ live, result }: Operation): boolean {
  const template = ['spec', 'template'];
  return result !== undefined && !isDeepStrictEqual(valueAt(live, template), valueAt(result, template));
}

/** Whether a StatefulSet's Pod is not ready, and was made from another template than the latest. */
export function isOutdatedAndUnready(pod: KubeObject, statefulSet: KubeObject): boolean {
  return isUnready(pod) && revisionOf(pod) !== stringAt(statefulSet, ['status', 'updateRevision']);
}

async function findStuckPods(
  operation: Operation,
  live: KubeObject,
  clusters: Clusters,
): Promise<KubeObject[]> {
  if ((countAt(live, 'status', 'readyReplicas') ?? 0) >= (countAt(live, 'status', 'replicas') ?? 0))
    return [];
  const strategy = ['spec', 'updateStrategy', 'rollingUpdate', 'partition'];
  const partition = countAt(operation.result ?? live, ...strategy) ?? 0;
  const pods = await podsOf(live, operation, clusters);
  return pods.filter((pod) => {
    const isReplaced = Number(nameOf(pod).split('-').at(-1)) >= partition;
    const isOutdated = changesPodTemplate(operation) ? isUnready(pod) : isOutdatedAndUnready(pod, live);
    // A Pod of the last complete rollout that merely is not ready may be a database that is recovering.
    const isSuspect = revisionOf(pod) !== stringAt(live, ['status', 'currentRevision']) || cannotRun(pod);
    return isReplaced && isOutdated && isSuspect;
  });
}

async function podsOf(owner: KubeObject, { desired }: Operation, clusters: Clusters): Promise<KubeObject[]> {
  const { cluster, namespace } = desired.address;
  const options = { namespace, labelSelector: 'statefulset.kubernetes.io/pod-name' };
  try {
    const { items } = await (await clusters.get(cluster)).list(POD, options);
    return items.filter(({ metadata }) =>
      metadata.ownerReferences?.some(({ uid }) => uid === owner.metadata.uid),
    );
  } catch (error) {
    if (hasReason(error, 'Forbidden')) return [];
    throw error;
  }
}

function revisionOf(pod: KubeObject): string | undefined {
  return pod.metadata.labels?.['controller-revision-hash'];
}

function isUnready(pod: KubeObject): boolean {
  return !pod.metadata.deletionTimestamp && !conditionOf(pod, 'Ready', 'True');
}

function cannotRun(pod: KubeObject): boolean {
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((field) =>
    listAt(pod, ['status', field]),
  );
  const isFailing = containers.some((container) => {
    const reason = stringAt(container, ['state', 'waiting', 'reason']);
    const exitCode = valueAt(container, ['state', 'terminated', 'exitCode']) ?? 0;
    return (reason !== undefined && !STARTING.has(reason)) || exitCode !== 0;
  });
  return isFailing || conditionOf(pod, 'PodScheduled', 'False') !== undefined;
}

function pausedByHand(operation: Operation): Problem[] {
  const { desired, result } = operation;
  const isPaused = valueAt(result, ['spec', 'paused']) && !valueAt(desired.object, ['spec', 'paused']);
  if (!isPaused || !changesPodTemplate(operation)) return [];
  return [needsStep(operation, 'was paused by hand', `rollout resume deployment/${desired.address.name}`)];
}

function needsStep({ desired: { address, source } }: Operation, why: string, command: string): Problem {
  return {
    severity: 'warning',
    code: 'up/rollout-held',
    message: `${describeAddress(address)} ${why}, so this change will not reach its Pods by itself.`,
    at: source.origin,
    next: `Afterwards, run \`kubectl -n ${address.namespace} ${command}\`.`,
  };
}
