import type { Ledger } from '../ledger/ledger.js';
import { uniqueBy } from '../objects/collections.js';
import type { Problem } from '../objects/errors.js';
import { isMetadataPath } from '../objects/field-path.js';
import type { HookEvent } from '../objects/hooks.js';
import type { DesiredResource } from './desired.js';
import { hooksByEvent, isHook, isLastingConfiguration, planHooks } from './hooks.js';
import { type OperationOptions, planOperations } from './operations.js';
import { changedKeys } from './restarts.js';
import { eventsOf, type HooksByEvent, type ReleaseKind } from './steps.js';
import type { Operation } from './types.js';

interface WriteOptions extends Omit<OperationOptions, 'entries'> {
  ledger: Ledger;
  /** The digest of the release. */
  digest: string;
}

interface Writes {
  kind: ReleaseKind;
  /** One for each ordinary object. */
  operations: Operation[];
  dueHooks: HooksByEvent;
  /** The dry runs of the hooks that are due. Each is planned again when its turn comes. */
  hookOperations: Operation[];
  configurationHooks: Operation[];
  problems: Problem[];
}

/** Plans all that a release creates or changes: its ordinary objects, and the hooks that are due. */
export async function planWrites(all: readonly DesiredResource[], options: WriteOptions): Promise<Writes> {
  const planning = { ...options, entries: options.ledger.entries };
  const resources = all.filter((desired) => !isHook(desired));
  let planned = await planOperations(resources, planning);

  const kind = kindOf(planned.operations, options);
  // The tool that ships a previewed object runs the hooks too.
  const isPreview = planned.operations.some(({ shipper }) => shipper);
  const dueHooks = hooksByEvent(all.filter(isHook), isPreview ? [] : dueEvents(kind, options));
  const hooks = await planHooks(dueHooks, planned.operations, { ...planning, isRollback: false });

  // Charts make their configuration a hook so that a migration can read it. Its other readers still have to restart.
  const early = dueHooks.get(`pre-${kind}`) ?? [];
  const changed = hooks.operations.filter(
    (each) => early.includes(each.desired) && changesConfiguration(each),
  );
  if (changed.length > 0) {
    planned = await planOperations([...resources, ...changed.map(({ desired }) => desired)], planning);
  }
  return {
    kind,
    operations: planned.operations.slice(0, resources.length),
    dueHooks,
    hookOperations: hooks.operations,
    configurationHooks: planned.operations.slice(resources.length).map(asShown),
    problems: uniqueBy([...planned.problems, ...hooks.problems], ({ message }) => message),
  };
}

function changesConfiguration(hook: Operation): boolean {
  return hook.live !== undefined && isLastingConfiguration(hook.desired) && changedKeys(hook).length > 0;
}

/** Each run gives a hook an annotation of its own, which is no change to review. */
function asShown(hook: Operation): Operation {
  const note = hook.note ? `a hook; ${hook.note}` : 'a hook';
  return { ...hook, note, fields: hook.fields.filter(({ path }) => !isMetadataPath(path)) };
}

function kindOf(operations: readonly Operation[], { ledger, isRollback }: WriteOptions): ReleaseKind {
  if (isRollback) return 'rollback';
  // The install hooks of an app that is taken over from Helm have run already.
  const isFromHelm =
    operations.some(({ helmRelease }) => helmRelease) ||
    [...ledger.entries.values()].some(({ fromHelm, retired }) => fromHelm && !retired);
  return isFromHelm || ledger.revisions.some(({ snapshot }) => snapshot) ? 'upgrade' : 'install';
}

/** A repair of drift runs no hook, and another attempt at a revision leaves out the events that have finished. */
function dueEvents(kind: ReleaseKind, { ledger: { latest }, digest }: WriteOptions): HookEvent[] {
  if (latest?.digest !== digest) return eventsOf(kind);
  return latest.snapshot ? [] : eventsOf(kind).filter((event) => !latest.hooksDone?.includes(event));
}
