import { POD } from '../cluster/containers.js';
import type { ObjectType } from '../cluster/types.js';
import { stringAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { groupKindOf, isOutdated } from './status.js';

const REPLICA_SET = { apiVersion: 'apps/v1', kind: 'ReplicaSet' };
const DEPLOYMENT_REVISION = 'deployment.kubernetes.io/revision';
const DAEMON_SET_GENERATION = 'deprecated.daemonset.template.generation';

/** Gives the objects of a kind that a UID owns. */
export type OwnedObjects = (type: ObjectType, ownerUid: string | undefined) => Promise<readonly KubeObject[]>;

/** The Pods made from a workload's current template, except those that are being deleted. A Pod is its own. */
export async function newPodsOf(workload: KubeObject, ownedBy: OwnedObjects): Promise<KubeObject[]> {
  // Until the controller has seen the latest change, the previous template still passes for the current one.
  if (isOutdated(workload.status, workload)) return [];
  const pods = await podsOfTemplate(workload, ownedBy);
  return pods.filter(({ metadata }) => !metadata.deletionTimestamp);
}

async function podsOfTemplate(workload: KubeObject, ownedBy: OwnedObjects): Promise<readonly KubeObject[]> {
  const { uid, annotations } = workload.metadata;
  async function podsLabelled(label: string, value: string | undefined): Promise<KubeObject[]> {
    return (await ownedBy(POD, uid)).filter(({ metadata }) => metadata.labels?.[label] === value);
  }
  switch (groupKindOf(workload)) {
    case '/Pod':
      return [workload];
    case 'apps/Deployment': {
      const current = (await ownedBy(REPLICA_SET, uid)).find(
        ({ metadata }) => metadata.annotations?.[DEPLOYMENT_REVISION] === annotations?.[DEPLOYMENT_REVISION],
      );
      return current ? ownedBy(POD, current.metadata.uid) : [];
    }
    case 'apps/StatefulSet':
      return podsLabelled('controller-revision-hash', stringAt(workload, ['status', 'updateRevision']));
    case 'apps/DaemonSet':
      return podsLabelled('pod-template-generation', annotations?.[DAEMON_SET_GENERATION]);
    case 'apps/ReplicaSet':
    case '/ReplicationController':
    case 'batch/Job':
      return ownedBy(POD, uid);
    default:
      return [];
  }
}

/** A StatefulSet that starts its Pods in order never replaces a Pod that is not ready, even if it is outdated. */
export async function outdatedPodsOf(workload: KubeObject, ownedBy: OwnedObjects): Promise<KubeObject[]> {
  const isOrdered =
    groupKindOf(workload) === 'apps/StatefulSet' &&
    stringAt(workload, ['spec', 'podManagementPolicy']) !== 'Parallel';
  if (!isOrdered || isOutdated(workload.status, workload)) return [];
  const revision = stringAt(workload, ['status', 'updateRevision']);
  return (await ownedBy(POD, workload.metadata.uid)).filter(
    ({ metadata }) =>
      !metadata.deletionTimestamp && metadata.labels?.['controller-revision-hash'] !== revision,
  );
}
