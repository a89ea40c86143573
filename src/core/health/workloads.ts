import { stringAt, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { conditionOf, countAt, explanationOf, failed, type Health, healthy, progressing } from './status.js';

const wantedBy = (object: KubeObject): number => countAt(object, 'spec', 'replicas') ?? 1;
const counted = (object: KubeObject, field: string): number => countAt(object, 'status', field) ?? 0;
const updatesOnDelete = (object: KubeObject): boolean =>
  stringAt(object, ['spec', 'updateStrategy', 'type']) === 'OnDelete';

function readiness(ready: number, wanted: number): Health {
  const message = `${ready} of ${wanted} replicas ready`;
  return ready >= wanted ? healthy(message) : progressing(message);
}

export function deploymentHealth(object: KubeObject): Health {
  const stalled = conditionOf(object, 'Progressing', 'False');
  if (stalled) return failed(explanationOf(stalled));
  const refused = conditionOf(object, 'ReplicaFailure', 'True');
  if (refused) return progressing(explanationOf(refused));
  if (valueAt(object, ['spec', 'paused'])) return healthy('paused');
  const wanted = wantedBy(object);
  const updated = counted(object, 'updatedReplicas');
  if (updated < wanted) return progressing(`${updated} of ${wanted} replicas updated`);
  const surplus = counted(object, 'replicas') - wanted;
  if (surplus > 0) return progressing(`waiting to replace or remove ${surplus} of its replicas`);
  return readiness(counted(object, 'availableReplicas'), wanted);
}

export function replicaSetHealth(object: KubeObject): Health {
  const refused = conditionOf(object, 'ReplicaFailure', 'True');
  if (refused) return progressing(explanationOf(refused));
  return readiness(counted(object, 'availableReplicas'), wantedBy(object));
}

export function statefulSetHealth(object: KubeObject): Health {
  const wanted = wantedBy(object);
  const heldBack = countAt(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0;
  const updated = counted(object, 'updatedReplicas');
  if (!updatesOnDelete(object) && updated < wanted - heldBack) {
    return progressing(`${updated} of ${wanted - heldBack} replicas updated`);
  }
  const surplus = counted(object, 'replicas') - wanted;
  if (surplus > 0) return progressing(`waiting to remove ${surplus} of its replicas`);
  return readiness(counted(object, 'readyReplicas'), wanted);
}

export function daemonSetHealth(object: KubeObject): Health {
  const wanted = counted(object, 'desiredNumberScheduled');
  const updated = counted(object, 'updatedNumberScheduled');
  if (!updatesOnDelete(object) && updated < wanted) {
    return progressing(`${updated} of ${wanted} replicas updated`);
  }
  return readiness(counted(object, 'numberAvailable'), wanted);
}

export function jobHealth(object: KubeObject): Health {
  if (conditionOf(object, 'Complete', 'True')) return healthy('completed');
  const failure = conditionOf(object, 'Failed', 'True') ?? conditionOf(object, 'FailureTarget', 'True');
  if (failure) return failed(explanationOf(failure));
  if (valueAt(object, ['spec', 'suspend'])) return healthy('suspended');
  return progressing(
    `${counted(object, 'succeeded')} of ${countAt(object, 'spec', 'completions') ?? 1} completed`,
  );
}
