import { stringAt, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import {
  COMPLETED,
  conditionOf,
  countAt,
  explanationOf,
  failed,
  groupKindOf,
  type Health,
  healthy,
  progressing,
} from './status.js';

const desiredReplicas = (object: KubeObject): number => countAt(object, 'spec', 'replicas') ?? 1;
const counted = (object: KubeObject, field: string): number => countAt(object, 'status', field) ?? 0;
const updatesOnDelete = (object: KubeObject): boolean =>
  stringAt(object, ['spec', 'updateStrategy', 'type']) === 'OnDelete';

function readiness(ready: number, desired: number): Health {
  const message = `${ready} of ${desired} replicas ready`;
  return ready >= desired ? healthy(message) : progressing(message);
}

export function deploymentHealth(object: KubeObject): Health {
  const rollout = rolloutHealth(object);
  // The controller can leave this condition in place for a moment after the rollout has recovered.
  const deadline = exceededDeadline(object);
  return deadline && rollout.state !== 'healthy' ? failed(explanationOf(deadline)) : rollout;
}

/** The condition that says that a Deployment has passed its `progressDeadlineSeconds`. */
export function exceededDeadline(deployment: KubeObject): unknown {
  return conditionOf(deployment, 'Progressing', 'False');
}

/** A Deployment's health by its replicas alone. */
export function rolloutHealth(object: KubeObject): Health {
  const refused = conditionOf(object, 'ReplicaFailure', 'True');
  if (refused) return progressing(explanationOf(refused));
  if (valueAt(object, ['spec', 'paused'])) {
    const isDown = counted(object, 'replicas') > 0 && conditionOf(object, 'Available', 'False');
    return isDown ? progressing('paused, with too few replicas available') : healthy('paused');
  }
  const desired = desiredReplicas(object);
  const updated = counted(object, 'updatedReplicas');
  if (updated < desired) return progressing(`${updated} of ${desired} replicas updated`);
  const surplus = counted(object, 'replicas') - desired;
  if (surplus > 0) return progressing(`waiting to replace or remove ${surplus} of its replicas`);
  return readiness(counted(object, 'availableReplicas'), desired);
}

export function replicaSetHealth(object: KubeObject): Health {
  const refused = conditionOf(object, 'ReplicaFailure', 'True');
  if (refused) return progressing(explanationOf(refused));
  return readiness(counted(object, 'availableReplicas'), desiredReplicas(object));
}

export function statefulSetHealth(object: KubeObject): Health {
  const desired = desiredReplicas(object);
  const heldBack = countAt(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0;
  const updated = counted(object, 'updatedReplicas');
  if (!updatesOnDelete(object) && updated < desired - heldBack) {
    return progressing(`${updated} of ${desired - heldBack} replicas updated`);
  }
  const surplus = counted(object, 'replicas') - desired;
  if (surplus > 0) return progressing(`waiting to remove ${surplus} of its replicas`);
  return readiness(counted(object, 'readyReplicas'), desired);
}

export function daemonSetHealth(object: KubeObject): Health {
  const desired = counted(object, 'desiredNumberScheduled');
  const updated = counted(object, 'updatedNumberScheduled');
  if (!updatesOnDelete(object) && updated < desired) {
    return progressing(`${updated} of ${desired} replicas updated`);
  }
  return readiness(counted(object, 'numberAvailable'), desired);
}

/** Whether the cluster deletes this Job by itself once it has finished. */
export function hasTimeToLive(object: KubeObject): boolean {
  const ttl = countAt(object, 'spec', 'ttlSecondsAfterFinished');
  return groupKindOf(object) === 'batch/Job' && ttl !== undefined;
}

export function jobHealth(object: KubeObject): Health {
  if (conditionOf(object, 'Complete', 'True')) return COMPLETED;
  const failure = conditionOf(object, 'Failed', 'True') ?? conditionOf(object, 'FailureTarget', 'True');
  if (failure) return failed(explanationOf(failure));
  if (valueAt(object, ['spec', 'suspend'])) return healthy('suspended');
  return progressing(
    `${counted(object, 'succeeded')} of ${countAt(object, 'spec', 'completions') ?? 1} completed`,
  );
}
