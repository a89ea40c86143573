import { isDeepStrictEqual } from 'node:util';
import { usersOf } from '../../graph/analyses/users.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { uniqueBy } from '../../objects/collections.js';
import { type DataMap, getOwn, valueAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { idOf } from '../../objects/identity.js';
import type { KubeObject } from '../../objects/object.js';
import type { Operation } from '../types.js';

/** Each of their runs starts new Pods, which read the new values. */
const SHORT_LIVED = new Set(['CronJob', 'Job']);

/** Warns of workloads that read a changed ConfigMap or Secret only when they start, and will not start again. */
export function staleReaders(graph: Graph, written: readonly Operation[]): Problem[] {
  const restarting = new Set(
    written.filter(startsNewPods).map(({ desired }) => graph.nodeOf(desired.object)),
  );
  return written.flatMap(({ desired, live, result }) => {
    const isConfiguration =
      desired.address.group === '' && ['ConfigMap', 'Secret'].includes(desired.address.kind);
    const keys = live && isConfiguration ? changedKeys(live, result ?? desired.object) : [];
    if (keys.length === 0) return [];
    const usages = usersOf(graph, graph.addressOf(desired.object), keys).filter(({ referrer, use }) => {
      return (
        (use === 'env' || use === 'subPath') && !restarting.has(referrer) && !SHORT_LIVED.has(referrer.kind)
      );
    });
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

function startsNewPods({ action, live, result }: Operation): boolean {
  if (action !== 'update') return true;
  const template = ['spec', 'template'];
  return result !== undefined && !isDeepStrictEqual(valueAt(live, template), valueAt(result, template));
}

function changedKeys(before: KubeObject, after: KubeObject): string[] {
  const entriesOf = (object: KubeObject): DataMap => ({
    ...(object.data as DataMap),
    ...(object.binaryData as DataMap),
  });
  const [old, current] = [entriesOf(before), entriesOf(after)];
  return Object.keys({ ...old, ...current }).filter((key) => getOwn(old, key) !== getOwn(current, key));
}

function restartAdvice({ kind, name, namespace }: GraphNode): string {
  if (!['Deployment', 'StatefulSet', 'DaemonSet'].includes(kind)) return 'Restart its Pods afterwards.';
  return `Afterwards, run \`kubectl -n ${namespace} rollout restart ${kind.toLowerCase()}/${name}\`.`;
}
