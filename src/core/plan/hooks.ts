import { type Address, isCrd, isNamespace } from '../ledger/address.js';
import { uniqueBy } from '../objects/collections.js';
import type { Problem } from '../objects/errors.js';
import { type HookEvent, hookOf } from '../objects/hooks.js';
import type { DesiredResource } from './desired.js';
import { type OperationOptions, planOperations } from './operations.js';
import { isConfiguration } from './restarts.js';
import type { HooksByEvent } from './steps.js';
import type { Operation } from './types.js';

/** The kinds that run once and then end, as `group/Kind`. */
const TASK_KINDS = new Set(['/Pod', 'batch/Job', 'argoproj.io/Workflow']);

export function isHook({ object }: DesiredResource): boolean {
  return hookOf(object) !== undefined;
}

/** Whether a hook does work when it is created. Other hooks, such as a ServiceAccount, only serve these. */
export function isTask({ group, kind }: Address): boolean {
  return TASK_KINDS.has(`${group}/${kind}`);
}

/** Whether a hook is a ConfigMap or Secret that outlasts its event, so that workloads can read it. */
export function isLastingConfiguration({ address, object }: DesiredResource): boolean {
  return isConfiguration(address) && !hookOf(object)?.deletedAfter.includes('succeeded');
}

/** The hooks that each of these events runs, ready to be created. */
export function hooksByEvent(
  resources: readonly DesiredResource[],
  events: readonly HookEvent[],
): HooksByEvent {
  const hooksOf = (event: HookEvent): DesiredResource[] => {
    const hooks = resources.filter((hook) => runsAt(hook, event));
    return uniqueBy(hooks, ({ key }) => key).map(withHookPolicy);
  };
  return new Map(events.map((event) => [event, hooksOf(event)]));
}

/** Unlike Helm's, a rollback also restores the configuration that an upgrade's hooks have overwritten. */
function runsAt(hook: DesiredResource, event: HookEvent): boolean {
  const events = hookOf(hook.object)?.events ?? [];
  if (events.includes(event)) return true;
  return event === 'pre-rollback' && events.includes('pre-upgrade') && isLastingConfiguration(hook);
}

/** Puts the hooks to the server's dry run, so that one that it would refuse stops the release before any write. */
export async function planHooks(
  hooks: HooksByEvent,
  ordinary: readonly Operation[],
  options: OperationOptions,
): Promise<{ operations: Operation[]; problems: Problem[] }> {
  const keys = new Set(ordinary.map(({ desired }) => desired.key));
  const distinct = uniqueBy([...hooks.values()].flat(), ({ key }) => key).filter(({ key }) => !keys.has(key));
  if (distinct.length === 0) return { operations: [], problems: [] };
  // The dry run has to know which Namespaces and CRDs will be there by then.
  const coming = ordinary
    .filter(
      ({ action, desired: { address } }) => action === 'create' && (isNamespace(address) || isCrd(address)),
    )
    .map(({ desired }) => desired);
  const { operations, problems } = await planOperations([...distinct, ...coming], options);
  return { operations: operations.slice(0, distinct.length), problems };
}

/**
 * A hook that is not a task stays until `down`, even when it leaves the sources. Charts keep a generated password
 * in a Secret that only the install renders, and rely on Helm never to delete it.
 */
function withHookPolicy(hook: DesiredResource): DesiredResource {
  const { address, policy } = hook;
  return {
    ...hook,
    policy: {
      lifetime: isTask(address) ? undefined : 'app',
      waitFor: address.kind === 'Pod' ? 'Succeeded' : undefined,
      ...policy,
      recreate: true,
    },
  };
}
