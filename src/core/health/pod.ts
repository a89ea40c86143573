import { type ContainerStatus, containerStatuses } from '../cluster/containers.js';
import { stringAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import {
  COMPLETED,
  conditionOf,
  explanationOf,
  failed,
  type Health,
  healthy,
  progressing,
} from './status.js';

/** The reasons why a container waits that mean a fault, and not just a slow start. */
export const WAITING_REASONS = {
  invalidImage: ['InvalidImageName', 'ErrImageNeverPull'],
  failedPull: ['ErrImagePull', 'ImagePullBackOff'],
  notCreated: ['CreateContainerConfigError', 'CreateContainerError'],
  crashed: ['CrashLoopBackOff', 'RunContainerError'],
};
const FAULTS = Object.values(WAITING_REASONS).flat();

export function podHealth(pod: KubeObject): Health {
  const phase = stringAt(pod, ['status', 'phase']) ?? 'Pending';
  if (phase === 'Succeeded') return COMPLETED;
  const faulty = faultyContainer(pod);
  if (phase === 'Failed') {
    const causes = [explanationOf(pod.status), faulty && describeContainer(faulty)];
    return failed(causes.filter(Boolean).join('; ') || phase);
  }
  if (conditionOf(pod, 'Ready', 'True')) return healthy();
  if (faulty) return (isStuck(faulty) ? failed : progressing)(describeContainer(faulty));

  const waiting = containerStatuses(pod).find(({ state }) => state?.waiting);
  if (waiting) return progressing(describeContainer(waiting));
  const obstacle = conditionOf(pod, 'PodScheduled', 'False') ?? conditionOf(pod, 'Ready', 'False');
  return progressing(explanationOf(obstacle) || phase);
}

export function hasEnded(pod: KubeObject): boolean {
  return ['Succeeded', 'Failed'].includes(stringAt(pod, ['status', 'phase']) ?? '');
}

/** The first container that cannot start or has crashed. It may be running again, but is not ready yet. */
export function faultyContainer(pod: KubeObject): ContainerStatus | undefined {
  const containers = containerStatuses(pod);
  return (
    containers.find((status) => hasFault(status) || status.state?.terminated?.exitCode) ??
    containers.find(({ ready, lastState }) => !ready && lastState?.terminated)
  );
}

function hasFault({ state }: ContainerStatus): boolean {
  return FAULTS.includes(state?.waiting?.reason ?? '');
}

/** A single failed pull is common, so that container is only stuck once the kubelet backs off. */
function isStuck(status: ContainerStatus): boolean {
  return hasFault(status) && status.state?.waiting?.reason !== 'ErrImagePull';
}

export function describeContainer({ name, state, lastState }: ContainerStatus): string {
  const exit = state?.terminated ?? lastState?.terminated;
  // The kubelet's message about a back-off only repeats names.
  const isBackingOff = state?.waiting?.reason === 'CrashLoopBackOff';
  const parts = [isBackingOff ? 'CrashLoopBackOff' : explanationOf(state?.waiting)];
  if (exit) {
    // Once a container has started, the message is its own output, which may hold a Secret's value.
    const cause = exit.reason === 'StartError' ? explanationOf(exit) : exit.reason;
    parts.push(`exited with code ${exit.exitCode}${cause ? ` (${cause})` : ''}`);
  }
  return `container ${name}: ${parts.filter(Boolean).join('; ')}`;
}
