import type { ObjectCache } from '../../cluster/object-cache.js';
import type { ClusterReader } from '../../cluster/types.js';
import { faultyContainer, hasEnded } from '../../health/pod.js';
import type { PodHistory, Tolerance } from '../../health/pod-history.js';
import type { HealthReport } from '../../health/report.js';
import { healthOf } from '../../health/rules.js';
import { groupKindOf, type Health, healthy, progressing } from '../../health/status.js';
import { newPodsOf, type OwnedObjects, outdatedPodsOf } from '../../health/workload-pods.js';
import { exceededDeadline, hasTimeToLive, rolloutHealth } from '../../health/workloads.js';
import type { Address } from '../../ledger/address.js';
import { stringAt } from '../../objects/data.js';
import { type KubeObject, nameOf } from '../../objects/object.js';
import type { ResourcePolicy } from '../../objects/resource-policy.js';
import type { DesiredResource } from '../../plan/desired.js';
import type { ObjectHealth } from './health-reader.js';
import { resultOfRemovedJob } from './removed-job.js';

/** The Job controller records a Job's result as an Event at about the time that the Job is deleted. */
const JOB_EVENT_MS = 3000;
/** A StatefulSet that has not replaced a broken Pod by now will not do so. */
const BLOCKED_MS = 15_000;

/** One resource during a wait. Its report weighs its status against its Pods and against what was seen before. */
export class AwaitedResource {
  readonly desired: DesiredResource;
  readonly cluster: ClusterReader;
  report: HealthReport;
  /** As it was last seen. It may have been deleted since. */
  live?: KubeObject;
  /** The Pods made from its current template. */
  pods: readonly KubeObject[] = [];
  /** An outdated Pod that keeps a StatefulSet from going on. */
  blockingPod?: KubeObject;
  /** Set for a Job that was deleted without leaving a trace of its result. */
  isResultUnknown = false;
  readonly #history: PodHistory;
  /** The time on a ProgressDeadlineExceeded condition that an earlier rollout has left behind. */
  readonly #staleDeadline?: string;
  #missingSinceMs?: number;
  #blockedSinceMs?: number;

  constructor(first: ObjectHealth<DesiredResource>, cluster: ClusterReader, history: PodHistory) {
    this.desired = first.subject;
    this.cluster = cluster;
    this.report = first.report;
    this.live = first.live;
    this.#history = history;
    this.#staleDeadline = first.live && deadlineTimeOf(first.live);
  }

  get address(): Address {
    return this.desired.address;
  }

  get policy(): ResourcePolicy {
    return this.desired.policy;
  }

  get isHealthy(): boolean {
    return this.report.state === 'healthy';
  }

  get hasFailed(): boolean {
    return this.report.state === 'failed' || this.report.state === 'missing';
  }

  /** Whether it is on its way to health with no sign of trouble. */
  get isStarting(): boolean {
    return this.report.state === 'progressing' && !this.pods.some(faultyContainer);
  }

  /** Whether it is meant to finish, as a Job or a hook is. */
  get runsToCompletion(): boolean {
    const { object, policy } = this.desired;
    return groupKindOf(object) === 'batch/Job' || (object.kind === 'Pod' && policy.waitFor === 'Succeeded');
  }

  async update(
    { live, report }: ObjectHealth<AwaitedResource>,
    cache: ObjectCache,
    ownedBy: OwnedObjects,
  ): Promise<void> {
    const nowMs = performance.now();
    this.report = report;
    if (!live) {
      if (hasTimeToLive(this.desired.object)) this.#setHealth(await this.#removedJobHealth(cache, nowMs));
      return;
    }
    this.live = live;
    this.pods = await newPodsOf(live, ownedBy);
    for (const pod of this.pods) this.#history.observe(pod, nowMs);
    this.blockingPod = (await outdatedPodsOf(live, ownedBy)).find(faultyContainer);
    this.#blockedSinceMs = this.blockingPod && (this.#blockedSinceMs ?? nowMs);
    this.#setHealth(this.#correctedHealth(live, nowMs));
  }

  /** Marks it as failed if its Pods show that waiting longer is pointless. */
  checkPods(tolerance: Tolerance): void {
    if (this.report.state !== 'progressing') return;
    const nowMs = performance.now();
    // A Job's own backoffLimit says how often its Pods may crash.
    const isJob = groupKindOf(this.desired.object) === 'batch/Job';
    const allowed = isJob ? { ...tolerance, crashes: Number.POSITIVE_INFINITY } : tolerance;
    let fault = this.#activePods.map((pod) => this.#history.lastingFault(pod, allowed, nowMs)).find(Boolean);
    if (this.blockingPod && nowMs - (this.#blockedSinceMs ?? nowMs) >= BLOCKED_MS) {
      fault ??= `it does not replace its outdated Pod ${nameOf(this.blockingPod)}, which is not ready`;
    }
    if (fault) this.#setHealth({ state: 'failed', message: fault });
  }

  /** A controller replaces a Pod that has ended, as by an eviction, but leaves it in the cluster. */
  get #activePods(): KubeObject[] {
    return this.pods.filter((pod) => !hasEnded(pod));
  }

  /** Corrects the health that the object's status reports. Undefined if it needs no correction. */
  #correctedHealth(live: KubeObject, nowMs: number): Health | undefined {
    if (this.report.state === 'failed') {
      const isStale = this.#staleDeadline !== undefined && deadlineTimeOf(live) === this.#staleDeadline;
      if (isStale) return rolloutHealth(live);
      // The kubelet keeps trying to run the containers of a Pod that has not ended.
      if (live.kind === 'Pod' && !hasEnded(live)) return progressing(healthOf(live).message);
    }
    const mustRun = this.isHealthy && !this.runsToCompletion && !this.policy.waitFor;
    if (mustRun && !this.#activePods.every((pod) => this.#history.isSteady(pod, nowMs))) {
      return progressing('checking that its containers keep running');
    }
    return undefined;
  }

  async #removedJobHealth(cache: ObjectCache, nowMs: number): Promise<Health | undefined> {
    const { address, object } = this.desired;
    const jobs = await cache.collection(this.cluster, address, address.namespace);
    const watched = jobs?.deleted.get(address.name);
    const result = await resultOfRemovedJob(this.cluster, watched ?? this.live ?? object);
    if (result) return result;
    this.#missingSinceMs ??= nowMs;
    if (nowMs - this.#missingSinceMs < JOB_EVENT_MS) return progressing('deleted; looking for its result');
    // The watch showed that it was deleted before it had finished.
    if (watched) return undefined;
    this.isResultUnknown = true;
    return healthy('deleted before its result was seen');
  }

  #setHealth(health: Health | undefined): void {
    this.report = { ...this.report, ...health };
  }
}

function deadlineTimeOf(object: KubeObject): string | undefined {
  if (groupKindOf(object) !== 'apps/Deployment') return undefined;
  return stringAt(exceededDeadline(object), ['lastUpdateTime']);
}
