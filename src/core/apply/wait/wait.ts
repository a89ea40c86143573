import { Redactor } from '../../cluster/logs/redactor.js';
import { ObjectCache } from '../../cluster/object-cache.js';
import { isUnattendedApplication } from '../../health/application.js';
import { PodHistory, TOLERANCES } from '../../health/pod-history.js';
import type { HealthCheck } from '../../health/report.js';
import type { Session } from '../../ledger/session.js';
import { groupBy } from '../../objects/collections.js';
import { concurrently } from '../../objects/concurrency.js';
import { failIfErrors, type Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { DesiredResource } from '../../plan/desired.js';
import { readAppSecrets } from './app-secrets.js';
import { AwaitedResource } from './awaited.js';
import { diagnose } from './diagnose.js';
import { HealthReader } from './health-reader.js';
import { NamespaceView } from './namespace-view.js';
import { Narrator } from './narrator.js';
import { noController, unhealthy, unknownResult } from './problems.js';

/** Diagnosing an object takes several requests, and the first few failures usually explain the rest. */
const MAX_DIAGNOSED = 10;
/** A KubeVela controller that is running reports on a new Application within this time. */
const CONTROLLER_MS = 5000;
/** A wait looks again this often, since a verdict can depend on elapsed time, and some objects cannot be watched. */
const RECHECK_MS = 1000;
/** How long the end of a wait is held up for its logs. A failure is urgent, and shows the last lines anyway. */
const LAST_LINES_MS = { success: 5000, failure: 1000 };

/**
 * Waits until all resources are healthy, and gives their live objects by key. It fails as soon as one of them
 * cannot become healthy, and says what that one's Pods have logged.
 */
export async function awaitHealth(
  session: Session,
  resources: readonly DesiredResource[],
  checks: readonly HealthCheck[],
  timeoutMs: number,
): Promise<Map<string, KubeObject | undefined>> {
  const ended = new AbortController();
  try {
    const signal = AbortSignal.any([session.signal, ended.signal]);
    return await new Wait(session, checks, timeoutMs, signal).run(resources);
  } finally {
    ended.abort();
  }
}

class Wait {
  readonly #session: Session;
  readonly #timeoutMs: number;
  readonly #reader: HealthReader;
  readonly #cache: ObjectCache;
  readonly #redactor: Redactor;
  readonly #narrator: Narrator;
  readonly #history = new PodHistory();
  readonly #startedMs = performance.now();

  constructor(session: Session, checks: readonly HealthCheck[], timeoutMs: number, signal: AbortSignal) {
    this.#session = session;
    this.#timeoutMs = timeoutMs;
    this.#reader = new HealthReader(session.clusters, checks);
    this.#cache = new ObjectCache(signal);
    this.#redactor = new Redactor(() => readAppSecrets(session));
    this.#narrator = new Narrator(session, this.#redactor, signal);
  }

  async run(resources: readonly DesiredResource[]): Promise<Map<string, KubeObject | undefined>> {
    // Most objects are healthy at first sight, and then need no watch.
    const all = await concurrently(await this.#reader.read(resources), async (first) => {
      const cluster = await this.#session.clusters.get(first.subject.address.cluster);
      return new AwaitedResource(first, cluster, this.#history);
    });
    const awaited = all.filter(({ desired }) => !desired.policy.noWait);
    this.#reportHealth(awaited.filter(({ isHealthy }) => isHealthy));

    const unhealthyOnes = await this.#follow(awaited.filter(({ isHealthy }) => !isHealthy));
    await this.#narrator.finish(unhealthyOnes.length > 0 ? LAST_LINES_MS.failure : LAST_LINES_MS.success);
    this.#warn(awaited.filter(({ isResultUnknown }) => isResultUnknown).map(unknownResult));
    failIfErrors(await concurrently(unhealthyOnes.entries(), (entry) => this.#explain(...entry)));
    return new Map(all.map(({ desired, live }) => [desired.key, live]));
  }

  /** Gives the resources that have failed, or else those that the time ran out for. */
  async #follow(resources: readonly AwaitedResource[]): Promise<readonly AwaitedResource[]> {
    let pending = resources;
    while (pending.length > 0) {
      await this.#update(pending);
      this.#session.signal.throwIfAborted();
      this.#checkPods(pending);
      this.#reportHealth(pending);
      pending = pending.filter(({ isHealthy }) => !isHealthy);

      const failed = pending.filter(({ hasFailed }) => hasFailed);
      if (failed.length > 0 || pending.length === 0) return failed;
      const elapsedMs = performance.now() - this.#startedMs;
      if (elapsedMs > CONTROLLER_MS && pending.every(({ live }) => live && isUnattendedApplication(live))) {
        this.#warn(pending.map(noController));
        return [];
      }
      if (elapsedMs >= this.#timeoutMs) break;
      // The interval grows with the wait, so that a short one ends promptly even if it is polled.
      await this.#cache.changed(Math.min(RECHECK_MS, elapsedMs, this.#timeoutMs - elapsedMs));
      this.#session.signal.throwIfAborted();
    }
    return pending;
  }

  async #update(pending: readonly AwaitedResource[]): Promise<void> {
    const latest = await this.#reader.read(pending, this.#cache);
    const places = groupBy(
      latest,
      ({ subject }) => `${subject.address.cluster}:${subject.address.namespace}`,
    );
    await concurrently(places.values(), async (results) => {
      let view: NamespaceView | undefined;
      for (const result of results) {
        const resource = result.subject;
        view ??= new NamespaceView(this.#cache, resource.cluster, resource.address.namespace);
        await resource.update(result, this.#cache, view.ownedBy);
        await this.#narrate(resource, view);
      }
    });
  }

  async #narrate(resource: AwaitedResource, view: NamespaceView): Promise<void> {
    const { cluster, report, live, pods } = resource;
    if (resource.runsToCompletion) for (const pod of pods) this.#narrator.streamLogs(cluster, pod);
    if (!live || resource.isHealthy) return;
    for (const involved of new Set([live, ...pods])) {
      await this.#narrator.reportEvents(cluster, report.id, involved, await view.eventsAbout(involved));
    }
  }

  #checkPods(pending: readonly AwaitedResource[]): void {
    if (pending.some(({ isHealthy }) => isHealthy)) this.#history.excuseAll(performance.now());
    const starting = pending.filter(({ isStarting }) => isStarting);
    for (const resource of pending) {
      const othersStart = starting.some((other) => other !== resource);
      resource.checkPods(othersStart ? TOLERANCES.whileOthersStart : TOLERANCES.usual);
    }
  }

  async #explain(index: number, resource: AwaitedResource): Promise<Problem> {
    const { cluster, live, pods, blockingPod } = resource;
    const suspects = blockingPod ? [blockingPod, ...pods] : pods;
    const isDiagnosed = live && index < MAX_DIAGNOSED;
    const details = isDiagnosed ? await diagnose(cluster, live, suspects, this.#redactor) : [];
    return unhealthy(resource, details, this.#timeoutMs);
  }

  #reportHealth(resources: readonly AwaitedResource[]): void {
    this.#session.report({ type: 'health', reports: resources.map(({ report }) => report) });
  }

  #warn(problems: readonly Problem[]): void {
    if (problems.length > 0) this.#session.report({ type: 'warnings', problems });
  }
}
