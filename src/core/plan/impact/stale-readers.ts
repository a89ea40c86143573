import { usersOf } from '../../graph/analyses/users.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { uniqueBy } from '../../objects/collections.js';
import { stringAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { idOf } from '../../objects/identity.js';
import { changedKeys, isMountedBySubPath } from '../restarts.js';
import { changesPodTemplate } from '../stalled-rollouts.js';
import type { Operation } from '../types.js';

/** Each of their runs starts new Pods, which read the new values. */
const SHORT_LIVED = new Set(['CronJob', 'Job']);

/** Warns of workloads that read a changed ConfigMap or Secret only when they start, and will not start again. */
export function staleReaders(graph: Graph, written: readonly Operation[]): Problem[] {
  const restarting = new Set(
    written.filter(startsNewPods).map(({ desired }) => graph.nodeOf(desired.object)),
  );
  return written.flatMap((operation) => {
    const { desired, live } = operation;
    const keys = live ? changedKeys(operation) : [];
    if (keys.length === 0) return [];
    const usages = usersOf(graph, graph.addressOf(desired.object), keys).filter(
      ({ referrer, use, field }) => {
        const isReadOnce =
          use === 'env' || (use === 'subPath' && isMountedBySubPath(referrer.object, field, keys));
        return isReadOnce && !restarting.has(referrer) && !SHORT_LIVED.has(referrer.kind);
      },
    );
    return uniqueBy(usages, ({ referrer }) => referrer).map(({ referrer, use, field }): Problem => {
      const how = use === 'env' ? 'into its environment' : 'through a subPath';
      return {
        severity: 'warning',
        code: 'up/stale-reader',
        message: `${referrer.id} reads ${idOf(desired.address)} ${how}, and will not restart by itself to see the change.`,
        at: referrer.locate(field),
        next: restartAdvice(referrer),
      };
    });
  });
}

function startsNewPods(operation: Operation): boolean {
  return operation.action !== 'update' || changesPodTemplate(operation);
}

function restartAdvice({ kind, name, namespace, object }: GraphNode): string {
  const isOnDelete = stringAt(object, ['spec', 'updateStrategy', 'type']) === 'OnDelete';
  if (isOnDelete || !['Deployment', 'StatefulSet', 'DaemonSet'].includes(kind))
    return 'Restart its Pods afterwards.';
  return `Afterwards, run \`kubectl -n ${namespace} rollout restart ${kind.toLowerCase()}/${name}\`.`;
}
