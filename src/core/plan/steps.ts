import { isCrd, isNamespace } from '../ledger/address.js';
import { groupBy } from '../objects/collections.js';
import { type HookEvent, hookOf, syncWaveOf } from '../objects/hooks.js';
import type { Workflow } from '../workflow/compile.js';
import type { Step } from '../workflow/step.js';
import type { DesiredResource } from './desired.js';
import type { Operation } from './types.js';

export type HooksByEvent = ReadonlyMap<HookEvent, readonly DesiredResource[]>;

/** A step at the top of a plan. These run one after another. */
export type PlanStep = Step &
  (
    | { readonly type: 'apply' | 'hooks'; readonly resources: readonly DesiredResource[] }
    /** Waits for all that has been applied so far. Unless it is required, `--no-wait` skips it. */
    | { readonly type: 'wait'; readonly isRequired: boolean }
    | { readonly type: 'workflow' | 'prune' | 'prune-hooks' }
  );

/** Which pair of hook events a run has. */
export type ReleaseKind = 'install' | 'upgrade' | 'rollback';

interface ReleaseParts {
  kind: ReleaseKind;
  /** Those of the ordinary objects, without hooks. */
  operations: readonly Operation[];
  dueHooks: HooksByEvent;
  workflows: readonly Workflow[];
}

/** The events that a run of this kind may meet. */
export function eventsOf(kind: ReleaseKind): HookEvent[] {
  return [`pre-${kind}`, 'sync', `post-${kind}`, 'sync-fail'];
}

/** The steps of `up` and `rollback`. Nothing is pruned until every hook has succeeded. */
export function releaseSteps({ kind, operations, dueHooks, workflows }: ReleaseParts): PlanStep[] {
  const resources = operations.map(({ desired }) => desired);
  // A chart may declare one object twice, as a hook and as an ordinary object. The ordinary one then serves as both.
  const keys = new Set(resources.map(({ key }) => key));
  const hooks = new Map(
    Array.from(dueHooks, ([event, list]) => [event, list.filter(({ key }) => !keys.has(key))]),
  );
  const ofWorkflows = new Set(
    workflows.flatMap((workflow) => workflow.resources).map(({ source }) => source),
  );
  const ordinary = resources.filter(({ source }) => !ofWorkflows.has(source));
  const early = dueHooks.get(`pre-${kind}`) ?? [];
  const isStaged = early.length > 0 || ordinary.some(({ object }) => syncWaveOf(object) !== 0);
  const prerequisites = new Set(isStaged ? prerequisitesAmong(operations, early) : []);
  const rest = ordinary.filter((desired) => !prerequisites.has(desired));
  const needsHealth = hooks.get(`post-${kind}`)?.some(({ object }) => hookOf(object)?.tool === 'argo');
  const prunesOnFailure = workflows.some(({ context }) => context.policies.pruneOnFailure);
  return [
    ...applySteps('prepare', [...prerequisites]),
    ...hookSteps(`pre-${kind}`, hooks),
    ...waveSteps(rest, hooks.get('sync') ?? []),
    ...workflows.map(({ root }) => ({ ...root, type: 'workflow' as const })),
    { ...named('wait'), type: 'wait', isRequired: needsHealth ?? false },
    ...hookSteps(`post-${kind}`, hooks),
    ...hookSteps('sync-fail', hooks).map((step) => ({ ...step, if: 'failed' })),
    { ...named('prune'), type: 'prune', if: prunesOnFailure ? 'always' : undefined },
  ];
}

/** The steps of `down`. Post-delete hooks need a second prune, to remove the hooks themselves. */
export function removalSteps(hooks: HooksByEvent): PlanStep[] {
  const after = hookSteps('post-delete', hooks);
  if (after.length > 0) after.push({ ...named('prune hooks'), type: 'prune-hooks' });
  return [...hookSteps('pre-delete', hooks), { ...named('prune'), type: 'prune' }, ...after];
}

function hookSteps(event: HookEvent, hooks: HooksByEvent): PlanStep[] {
  const resources = hooks.get(event) ?? [];
  return resources.length > 0 ? [{ ...named(event), type: 'hooks', resources }] : [];
}

/** Argo CD's sync waves. Sources without them are one wave. */
function waveSteps(ordinary: readonly DesiredResource[], syncHooks: readonly DesiredResource[]): PlanStep[] {
  const resourcesByWave = groupBy(ordinary, ({ object }) => syncWaveOf(object));
  const hooksByWave = groupBy(syncHooks, ({ object }) => hookOf(object)?.weight ?? 0);
  const waves = [...new Set([...resourcesByWave.keys(), ...hooksByWave.keys()])].sort((a, b) => a - b);
  return waves.flatMap((wave, index) => {
    const suffix = waves.length > 1 ? ` wave ${wave}` : '';
    const steps = applySteps(`apply${suffix}`, resourcesByWave.get(wave) ?? []);
    const hooks = hooksByWave.get(wave);
    if (hooks) steps.push({ ...named(`sync${suffix}`), type: 'hooks', resources: hooks });
    if (index < waves.length - 1)
      steps.push({ ...named(`wait for${suffix}`), type: 'wait', isRequired: true });
    return steps;
  });
}

function applySteps(name: string, resources: readonly DesiredResource[]): PlanStep[] {
  return resources.length > 0 ? [{ ...named(name), type: 'apply', resources }] : [];
}

/** A built-in step's name is unique, and so serves as its id. */
function named(name: string): Pick<Step, 'id' | 'name'> {
  return { id: name, name };
}

/** A hook or an early wave cannot be created before its Namespace or CRD, so new ones come first. */
function prerequisitesAmong(
  operations: readonly Operation[],
  hooks: readonly DesiredResource[],
): DesiredResource[] {
  const hookKeys = new Set(hooks.map(({ key }) => key));
  const created = operations.filter(({ action }) => action === 'create').map(({ desired }) => desired);
  return created.filter(({ key, address }) => isNamespace(address) || isCrd(address) || hookKeys.has(key));
}
