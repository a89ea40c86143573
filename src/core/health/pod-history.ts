import { type ContainerStatus, containerSpecs, containerStatuses } from '../cluster/containers.js';
import { stringAt, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { describeContainer, WAITING_REASONS } from './pod.js';

/** How much a container may suffer before waiting for it is pointless. */
export interface Tolerance {
  crashes: number;
  /** The kubelet tries again every 10 to 15 s to create a container, as when a key is missing. */
  notCreatedMs: number;
}

export const TOLERANCES = {
  usual: { crashes: 3, notCreatedMs: 20_000 },
  /** Something else is still starting, and may be the database or the Secret that the container lacks. */
  whileOthersStart: { crashes: 5, notCreatedMs: 90_000 },
} satisfies Record<string, Tolerance>;

const FAILED_PULLS = 2;

/** Without a readiness probe a container is ready as soon as it runs, even if it is about to crash. */
const STEADY_MS = { firstRun: 2000, afterRestart: 5000 };

interface ContainerHistory {
  /** The run and the reason for waiting that were last seen, and since when. */
  containerID?: string;
  reason: string;
  sinceMs: number;
  failedPulls: number;
  restarts: number;
  /** Only a run that started later shows how the container does now. */
  excusedRestarts: number;
}

/**
 * Remembers what happened to containers during one wait. A single status cannot tell a fault that will last
 * from one that the change under way has just mended.
 */
export class PodHistory {
  readonly #containers = new Map<string, ContainerHistory>();
  #excusedAtMs = Number.NEGATIVE_INFINITY;

  /** Notes a Pod's state. The other methods go by the Pod as it was last observed. */
  observe(pod: KubeObject, nowMs: number): void {
    for (const status of containerStatuses(pod)) {
      const { containerID, restartCount = 0 } = status;
      const reason = status.state?.waiting?.reason ?? '';
      const before = this.#historyOf(pod, status);
      const hasChanged = !before || before.reason !== reason || before.containerID !== containerID;
      // The kubelet alternates between the two reasons, and each ErrImagePull is a new attempt.
      const isNewPull = before?.failedPulls ? reason === 'ErrImagePull' : hasReason(status, 'failedPull');
      this.#containers.set(keyOf(pod, status), {
        containerID,
        reason,
        restarts: restartCount,
        sinceMs: hasChanged ? nowMs : before.sinceMs,
        failedPulls: (before?.failedPulls ?? 0) + (hasChanged && isNewPull ? 1 : 0),
        excusedRestarts: before?.excusedRestarts ?? restartCount,
      });
    }
  }

  /** Gives every container another try, because something that it may need has just become healthy. */
  excuseAll(nowMs: number): void {
    this.#excusedAtMs = nowMs;
    for (const history of this.#containers.values()) history.excusedRestarts = history.restarts;
  }

  /** Why the Pod will not become ready without a change, once that is certain. */
  lastingFault(pod: KubeObject, tolerance: Tolerance, nowMs: number): string | undefined {
    for (const status of containerStatuses(pod)) {
      const history = this.#historyOf(pod, status);
      if (!history) continue;
      const description = describeContainer(status);
      if (hasReason(status, 'invalidImage')) return description;
      if (hasReason(status, 'failedPull') && history.failedPulls >= FAILED_PULLS) return description;
      const stuckMs = nowMs - Math.max(history.sinceMs, this.#excusedAtMs);
      if (hasReason(status, 'notCreated') && stuckMs >= tolerance.notCreatedMs) return description;
      const crashes = history.restarts + 1;
      const isRecent = history.restarts > history.excusedRestarts;
      if (hasCrashed(pod, status) && isRecent && crashes >= tolerance.crashes) {
        return `${description}, and has crashed ${crashes} times`;
      }
    }
    return undefined;
  }

  /** Whether the Pod's readiness can be believed: no container has just crashed, or just started unprobed. */
  isSteady(pod: KubeObject, nowMs: number): boolean {
    return containerStatuses(pod).every((status) => {
      if (hasCrashed(pod, status)) return false;
      const history = this.#historyOf(pod, status);
      if (!history?.containerID || !status.state?.running || hasProbe(pod, status)) return true;
      return nowMs - history.sinceMs >= (history.restarts > 0 ? STEADY_MS.afterRestart : STEADY_MS.firstRun);
    });
  }

  #historyOf(pod: KubeObject, status: ContainerStatus): ContainerHistory | undefined {
    return this.#containers.get(keyOf(pod, status));
  }
}

function keyOf(pod: KubeObject, { name }: ContainerStatus): string {
  return `${pod.metadata.uid}/${name}`;
}

function hasReason({ state }: ContainerStatus, fault: keyof typeof WAITING_REASONS): boolean {
  return WAITING_REASONS[fault].includes(state?.waiting?.reason ?? '');
}

/** A container that is always restarted has crashed even if it exits with 0. A finished init container is ready. */
function hasCrashed(pod: KubeObject, status: ContainerStatus): boolean {
  const exit = status.state?.terminated;
  if (!exit) return hasReason(status, 'crashed');
  const isMeantToRun = stringAt(pod, ['spec', 'restartPolicy']) === 'Always' && !status.ready;
  return exit.exitCode !== 0 || isMeantToRun;
}

function hasProbe(pod: KubeObject, { name }: ContainerStatus): boolean {
  const spec = containerSpecs(pod).find((container) => stringAt(container, ['name']) === name);
  return ['readinessProbe', 'startupProbe'].some((probe) => valueAt(spec, [probe]) !== undefined);
}
