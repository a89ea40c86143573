import { addressKey, holdsData } from '../ledger/address.js';
import type { Revision } from '../ledger/format.js';
import type { Ledger } from '../ledger/ledger.js';
import { groupBy } from '../objects/collections.js';
import { listAt, stringAt } from '../objects/data.js';
import { failIfErrors, KeelsonError } from '../objects/errors.js';
import { type HookResult, hookOf } from '../objects/hooks.js';
import type { KubeObject } from '../objects/object.js';
import type { DesiredResource } from '../plan/desired.js';
import { isTask } from '../plan/hooks.js';
import { planOperations } from '../plan/operations.js';
import type { PlanOptions } from '../plan/plan.js';
import { planRemovals } from '../plan/removals.js';
import type { Operation } from '../plan/types.js';
import { applyWave } from './apply.js';
import type { WriteContext } from './context.js';
import { recordIntent } from './record.js';
import { removeAll } from './remove.js';
import { awaitHealth } from './wait/wait.js';
import { orderInWaves } from './waves.js';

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

  async run(step: string, hooks: readonly DesiredResource[]): Promise<void> {
    if (this.#isDone(step)) return;
    this.#context.session.report({ type: 'note', message: `Running the ${step} hooks.` });
    const succeeded: DesiredResource[] = [];
    for (const group of inRunOrder(hooks)) {
      try {
        await this.#runGroup(step, group);
      } catch (error) {
        if (error instanceof KeelsonError && !this.#context.session.signal.aborted) {
          await this.#deleteAfter('failed', group);
          await this.#deleteAfter('succeeded', succeeded);
        }
        throw error;
      }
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
    await this.#create(hooks, `${this.#revision.number} ${step}`);
    // Helm waits only for tasks. Argo CD waits until each hook is healthy.
    const awaited = hooks.filter(({ address, object }) => isTask(address) || hookOf(object)?.tool === 'argo');
    if (awaited.length > 0) await awaitHealth(session, awaited, [], timeoutMs);
    // The others may be deleted after a failure, so a later attempt has to create them again.
    await this.#markDone(hooks.filter(({ address }) => isTask(address)).map(({ key }) => `${step} ${key}`));
  }

  async #create(hooks: readonly DesiredResource[], run: string): Promise<void> {
    const { session } = this.#context;
    const { consent, references } = this.#options;
    const { entries } = this.#ledger;
    const marked = hooks.map((hook) => withRunAnnotation(hook, run));
    const planned = await planOperations(marked, { session, consent, entries });
    failIfErrors(planned.problems);
    const isUnderWay = ({ desired, live }: Operation): boolean =>
      entries.has(desired.key) && live?.metadata.annotations?.[RUN_ANNOTATION] === run && !hasFailed(live);
    const operations = planned.operations.filter((operation) => !isUnderWay(operation)).map(asRecreation);

    const waves = orderInWaves(operations, references, session.app.namespace);
    for (const [index, wave] of waves.entries()) {
      for (const operation of wave) recordIntent(entries, operation, index);
    }
    for (const entry of hooks.flatMap(({ key }) => entries.get(key) ?? [])) entry.hook = true;
    await this.#save();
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
      .flatMap(({ address }) => entries.get(addressKey(address)) ?? []);
    if (due.length === 0) return;
    const removals = await planRemovals(due, { session: this.#context.session, consent: {} });
    const deletions = removals.filter(({ action }) => action === 'delete' || action === 'forget');
    await removeAll(deletions, entries, this.#context);
  }

  #isDone(name: string): boolean {
    return this.#revision.hooksDone?.includes(name) ?? false;
  }

  async #markDone(names: readonly string[]): Promise<void> {
    if (names.length === 0) return;
    this.#revision.hooksDone = [...(this.#revision.hooksDone ?? []), ...names];
    await this.#save();
  }

  async #save(): Promise<void> {
    await this.#context.lease.confirm();
    await this.#ledger.save();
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

/** A hook runs by being created, so an old one is deleted first. One that holds data is updated in place. */
function asRecreation(operation: Operation): Operation {
  const { desired, live } = operation;
  const isLeftAlone = desired.policy.applyOnce !== undefined || desired.policy.readOnly;
  const isKept = holdsData(desired.address) || desired.policy.lifetime === 'forever';
  if (!live || isLeftAlone || (isKept && !isTask(desired.address))) return operation;
  return { ...operation, action: 'replace' };
}

function hasFailed(live: KubeObject): boolean {
  const isFailure = (condition: unknown): boolean =>
    /^Fail(ed|ureTarget)$/.test(stringAt(condition, ['type']) ?? '') &&
    stringAt(condition, ['status']) === 'True';
  const phase = stringAt(live, ['status', 'phase']);
  return phase === 'Failed' || phase === 'Error' || listAt(live, ['status', 'conditions']).some(isFailure);
}
