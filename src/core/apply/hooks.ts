import { resultOfTask } from '../health/rules.js';
import { holdsData } from '../ledger/address.js';
import type { Revision } from '../ledger/format.js';
import type { Ledger } from '../ledger/ledger.js';
import { groupBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { failIfErrors, KeelsonError } from '../objects/errors.js';
import { type HookResult, hookOf } from '../objects/hooks.js';
import type { KubeObject } from '../objects/object.js';
import { Dependents } from '../plan/dependents.js';
import type { DesiredResource } from '../plan/desired.js';
import { isTask } from '../plan/hooks.js';
import { planOperations } from '../plan/operations.js';
import type { PlanOptions } from '../plan/plan.js';
import { readObjects } from '../plan/read-live.js';
import { planRemovals } from '../plan/removals.js';
import type { Operation } from '../plan/types.js';
import { saveLedger } from './attempt.js';
import type { WriteContext } from './context.js';
import { recordIntent, recordPendingRestarts } from './record.js';
import { removeAll } from './remove.js';
import { restoreTimeToLive, withLongestTimeToLive } from './time-to-live.js';
import { awaitHealth } from './wait/wait.js';
import { applyWave, orderInWaves } from './waves.js';

/** Says which revision and step created a hook, so that a run after a kill can join it instead of starting it again. */
const RUN_ANNOTATION = 'keelson.dev/hook-run';

/** Runs the hook steps of one revision. The ledger remembers what has finished, so nothing runs twice. */
export class Hooks {
  readonly #context: WriteContext;
  readonly #ledger: Ledger;
  readonly #revision: Revision;
  readonly #options: PlanOptions;

  constructor(context: WriteContext, ledger: Ledger, revision: Revision, options: PlanOptions) {
    this.#context = context;
    this.#ledger = ledger;
    this.#revision = revision;
    this.#options = options;
  }

  /** `planned` says which workloads have to restart for the hooks that are configuration. */
  async run(
    step: string,
    hooks: readonly DesiredResource[],
    planned: readonly Operation[] = [],
  ): Promise<void> {
    if (this.#isDone(step)) return;
    this.#context.session.report({ type: 'note', message: `Running the ${step} hooks.` });
    const succeeded: DesiredResource[] = [];
    for (const group of inRunOrder(hooks)) {
      for (const operation of planned.filter(({ desired }) => group.some(({ key }) => key === desired.key))) {
        recordPendingRestarts(this.#ledger.entries, operation);
      }
      try {
        await this.#runGroup(step, group);
      } catch (error) {
        if (error instanceof KeelsonError && !this.#context.session.signal.aborted) {
          await this.#cleanUpAfterFailure(step, group, succeeded);
        }
        throw error;
      }
      await restoreTimeToLive(group, this.#context);
      succeeded.push(...group);
    }
    // A later hook may need an earlier one, such as its ServiceAccount, so none is deleted before the end.
    await this.#deleteAfter('succeeded', succeeded);
    await this.#markDone([step]);
  }

  async #runGroup(step: string, group: readonly DesiredResource[]): Promise<void> {
    const { session, timeoutMs } = this.#context;
    const hooks = group.filter(({ key }) => !this.#isDone(`${step} ${key}`));
    if (hooks.length === 0) return;
    await this.#create(step, hooks);
    // Helm waits only for tasks. Argo CD waits until each hook is healthy.
    const awaited = hooks.filter(({ address, object }) => isTask(address) || hookOf(object)?.tool === 'argo');
    if (awaited.length > 0) await awaitHealth(session, awaited, [], timeoutMs);
    // Only tasks are recorded. Other hooks may be deleted after a failure, so a later attempt creates them again.
    await this.#markDone(hooks.filter(({ address }) => isTask(address)).map(({ key }) => `${step} ${key}`));
  }

  /** Argo CD's tasks run together, so the others of a failed group may have succeeded, or may still be running. */
  async #cleanUpAfterFailure(
    step: string,
    group: readonly DesiredResource[],
    earlier: readonly DesiredResource[],
  ): Promise<void> {
    const found = await readObjects(
      this.#context.session.clusters,
      group.map(({ address }) => address),
    );
    const whose = (result: HookResult): DesiredResource[] =>
      group.filter(({ key }) => {
        const live = found.get(key);
        return live !== undefined && this.#wasCreatedBy(step, live) && resultOfTask(live) === result;
      });
    const [succeeded, failed] = [whose('succeeded'), whose('failed')];
    await this.#markDone(succeeded.map(({ key }) => `${step} ${key}`));
    const unfinished = group.filter((hook) => !succeeded.includes(hook));
    const ranTogether = unfinished.filter(({ address }) => isTask(address)).length > 1;
    await this.#deleteAfter('failed', ranTogether ? failed : unfinished);
    await this.#deleteAfter('succeeded', [...earlier, ...succeeded]);
    await restoreTimeToLive([...succeeded, ...failed], this.#context);
  }

  async #create(step: string, hooks: readonly DesiredResource[]): Promise<void> {
    const { session } = this.#context;
    const { consent, references } = this.#options;
    const { entries } = this.#ledger;
    const marked = hooks.map((hook) => withRunAnnotation(hook, this.#runName(step)));
    let planned = await planOperations(marked.map(withLongestTimeToLive), { session, consent, entries });
    // An admission policy may limit the time to live.
    if (planned.problems.some(({ severity }) => severity === 'error')) {
      planned = await planOperations(marked, { session, consent, entries });
    }
    failIfErrors(planned.problems);
    const isUnderWay = ({ desired, live }: Operation): boolean =>
      entries.has(desired.key) &&
      live !== undefined &&
      this.#wasCreatedBy(step, live) &&
      resultOfTask(live) !== 'failed';
    const dependents = new Dependents(session.clusters);
    const due = planned.operations.filter((operation) => !isUnderWay(operation));
    const operations = await concurrently(due, (operation) => asRecreation(operation, dependents));

    const waves = orderInWaves(operations, references, session.app.namespace);
    for (const [index, wave] of waves.entries()) {
      for (const operation of wave) recordIntent(entries, operation, index);
    }
    for (const entry of hooks.flatMap(({ key }) => entries.get(key) ?? [])) entry.hook = true;
    await saveLedger(this.#ledger, this.#context);
    session.report({
      type: 'queued',
      count: operations.filter(({ action }) => action !== 'unchanged').length,
    });
    for (const wave of waves) await applyWave(wave, entries, this.#context);
  }

  /** Follows the hooks' delete policies. Like a prune, it never deletes data or what an annotation keeps. */
  async #deleteAfter(result: HookResult, hooks: readonly DesiredResource[]): Promise<void> {
    const { entries } = this.#ledger;
    const due = hooks
      .filter(({ object }) => hookOf(object)?.deletedAfter.includes(result))
      .flatMap(({ key }) => entries.get(key) ?? []);
    if (due.length === 0) return;
    const removals = await planRemovals(due, { session: this.#context.session, consent: {} });
    const deletions = removals.filter(({ action }) => action === 'delete' || action === 'forget');
    await removeAll(deletions, entries, this.#context);
  }

  #runName(step: string): string {
    return `${this.#revision.number} ${step}`;
  }

  #wasCreatedBy(step: string, live: KubeObject): boolean {
    return live.metadata.annotations?.[RUN_ANNOTATION] === this.#runName(step);
  }

  #isDone(name: string): boolean {
    return this.#revision.hooksDone?.includes(name) ?? false;
  }

  async #markDone(names: readonly string[]): Promise<void> {
    if (names.length === 0) return;
    this.#revision.hooksDone = [...(this.#revision.hooksDone ?? []), ...names];
    await saveLedger(this.#ledger, this.#context);
  }
}

/**
 * Groups that run one after another, by weight. Within a weight the objects that tasks may need come first. Helm
 * then runs one task at a time by name, and Argo CD runs them all together.
 */
function inRunOrder(hooks: readonly DesiredResource[]): DesiredResource[][] {
  const byWeight = [...groupBy(hooks, ({ object }) => hookOf(object)?.weight ?? 0)].sort(([a], [b]) => a - b);
  const groups = byWeight.flatMap(([, ofWeight]) => {
    const tasks = ofWeight.filter(({ address }) => isTask(address));
    const ofHelm = tasks.filter(({ object }) => hookOf(object)?.tool === 'helm');
    ofHelm.sort((a, b) => (a.address.name < b.address.name ? -1 : 1));
    return [
      ofWeight.filter((hook) => !tasks.includes(hook)),
      tasks.filter((task) => !ofHelm.includes(task)),
      ...ofHelm.map((task) => [task]),
    ];
  });
  return groups.filter((group) => group.length > 0);
}

function withRunAnnotation(hook: DesiredResource, run: string): DesiredResource {
  const { metadata } = hook.object;
  const annotations = { ...metadata.annotations, [RUN_ANNOTATION]: run };
  return { ...hook, object: { ...hook.object, metadata: { ...metadata, annotations } } };
}

/** A hook runs by being created, so an old one is deleted first. One that is kept or holds data is updated in place. */
async function asRecreation(operation: Operation, dependents: Dependents): Promise<Operation> {
  const { desired, live, isGuest } = operation;
  const { address, policy } = desired;
  if (!live || isGuest || policy.applyOnce || policy.readOnly || holdsData(address)) return operation;
  const isKept =
    !isTask(address) &&
    (policy.lifetime === 'forever' || (await dependents.claimsOf(address, live)).length > 0);
  return isKept ? operation : { ...operation, action: 'replace' };
}
