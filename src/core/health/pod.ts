import { listAt, stringAt, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { conditionOf, explanationOf, failed, type Health, healthy, progressing } from './status.js';

/** Why a container waits, where waiting longer is unlikely to help. */
const STUCK = new Set([
  'CrashLoopBackOff',
  'CreateContainerConfigError',
  'CreateContainerError',
  'ErrImageNeverPull',
  'ImagePullBackOff',
  'InvalidImageName',
  'RunContainerError',
]);

export function podHealth(pod: KubeObject): Health {
  const phase = stringAt(pod, ['status', 'phase']) ?? 'Pending';
  if (phase === 'Succeeded') return healthy('completed');
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((field) =>
    listAt(pod, ['status', field]),
  );
  if (phase === 'Failed') {
    const crashed = containers.find((status) => valueAt(status, ['state', 'terminated', 'exitCode']));
    return failed(explanationOf(pod.status) || (crashed ? describeContainer(crashed) : phase));
  }
  if (conditionOf(pod, 'Ready', 'True')) return healthy();

  const stuck = containers.find((status) =>
    STUCK.has(stringAt(status, ['state', 'waiting', 'reason']) ?? ''),
  );
  if (stuck) return failed(describeContainer(stuck));
  const waiting = containers.find((status) => valueAt(status, ['state', 'waiting']));
  if (waiting) return progressing(describeContainer(waiting));
  const obstacle = conditionOf(pod, 'PodScheduled', 'False') ?? conditionOf(pod, 'Ready', 'False');
  return progressing(explanationOf(obstacle) || phase);
}

function describeContainer(status: unknown): string {
  const waiting = explanationOf(valueAt(status, ['state', 'waiting']));
  const exit = valueAt(status, ['state', 'terminated']) ?? valueAt(status, ['lastState', 'terminated']);
  const exited = exit ? `exited with code ${valueAt(exit, ['exitCode'])} (${explanationOf(exit)})` : '';
  return `container ${stringAt(status, ['name'])}: ${[waiting, exited].filter(Boolean).join('; ')}`;
}
