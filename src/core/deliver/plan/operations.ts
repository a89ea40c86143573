import { isDeepStrictEqual } from 'node:util';
import { uniqueBy } from '../../objects/collections.js';
import type { Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath } from '../../objects/origin.js';
import type { Entry } from '../ledger/format.js';
import { readObjects } from '../live/read.js';
import { isSharedBy } from '../live/sharing.js';
import { type Address, describeAddress } from '../model/address.js';
import { ownerOf } from '../model/app.js';
import type { Session } from '../model/session.js';
import type { Target } from '../model/target.js';
import { concurrently } from '../util/concurrency.js';
import { appliedState } from './applied.js';
import { Autoscalers } from './autoscalers.js';
import { DryRun } from './dry-run.js';
import { diffFields, diffWrittenFields } from './field-diff.js';
import { withLiveValues } from './keep-live.js';
import { claimOn, notOurs } from './ownership.js';
import { changedRecreateFields, missingConsent, whyReplaced } from './replacement.js';
import type { Consent, Operation } from './types.js';

interface OperationOptions {
  session: Session;
  entries: ReadonlyMap<string, Entry>;
  consent: Consent;
  /** A namespace that will be there in time, though no target creates it. */
  newNamespace?: Address;
}

interface Context extends OperationOptions {
  autoscalers: Autoscalers;
  dryRun: DryRun;
  problems: Problem[];
}

/** Decides, for each target, whether it is to be created, updated, replaced or left as it is. */
export async function planOperations(
  targets: readonly Target[],
  options: OperationOptions,
): Promise<{ operations: Operation[]; problems: Problem[] }> {
  const { session, entries, newNamespace } = options;
  const addresses = targets.map(({ address }) => address);
  const live = await readObjects(session.clusters, addresses);
  const autoscalers = await Autoscalers.find(session, targets, live, entries);
  const created = [
    ...targets.filter(({ key }) => !live.has(key)),
    ...(newNamespace ? [{ address: newNamespace }] : []),
  ];
  const changed = targets.filter(({ key, digest }) => !live.has(key) || entries.get(key)?.source !== digest);
  const dryRun = new DryRun(session.clusters, created, changed);
  const planned = await concurrently(targets, async (target) => {
    session.signal.throwIfAborted();
    const context = { ...options, autoscalers, dryRun, problems: [] };
    const operation = await planOperation(target, live.get(target.key), context);
    return { operation, problems: context.problems };
  });
  const found = planned.flatMap((each) => each.problems);
  // Every object in a missing namespace meets the same refusal.
  const problems = uniqueBy(found, ({ message }) => message);
  return {
    operations: planned.map(({ operation }) => operation),
    problems: [...autoscalers.warnings, ...dryRun.warnings, ...problems],
  };
}

async function planOperation(
  target: Target,
  live: KubeObject | undefined,
  context: Context,
): Promise<Operation> {
  const operation: Operation = { target, live, action: 'unchanged', keptLive: [], fields: [] };
  if (target.handling.readOnly) {
    if (!live) context.problems.push(missingReadOnly(target));
    return { ...operation, note: 'read-only' };
  }
  if (!live) {
    const verdict = await context.dryRun.of(target, target.object);
    if (verdict.outcome === 'refused') context.problems.push(verdict.problem);
    return { ...operation, action: 'create' };
  }
  if (live.metadata.deletionTimestamp) {
    return { ...operation, action: 'create', note: 'once its deletion has ended' };
  }

  const { app } = context.session;
  // Somebody may have replaced its labels, which is drift like any other.
  const isListed = !ownerOf(live) && context.entries.get(target.key)?.uid === live.metadata.uid;
  const claim = isListed ? 'owned' : claimOn(live, target, app, context.consent);
  if (claim === 'refused') {
    context.problems.push(notOurs(live, target));
    return { ...operation, action: 'update' };
  }
  const planned =
    claim === 'guest' ? { ...operation, isGuest: true } : await planUpdate(operation, live, context);
  if (claim === 'adopted') return { ...planned, isAdopted: true, note: planned.note ?? 'adopted' };
  const mustJoin = target.handling.shared && planned.action === 'unchanged' && !isSharedBy(live, app);
  return mustJoin ? { ...planned, action: 'update', note: 'shared from now on' } : planned;
}

async function planUpdate(unchanged: Operation, live: KubeObject, context: Context): Promise<Operation> {
  const { target } = unchanged;
  const entry = context.entries.get(target.key);
  const isSameSource = entry?.source === target.digest;
  const keptLive = pathsKeptLive(target, isSameSource, context.autoscalers);
  const operation = { ...unchanged, keptLive };
  const isFrozen = entry !== undefined && keptLive.some((path) => path.length === 0);
  if (isFrozen || isDeepStrictEqual(entry?.applied, appliedState(target, keptLive, live))) return operation;

  const object = withLiveValues(target.object, live, keptLive);
  const verdict = await context.dryRun.of(target, object);
  if (verdict.outcome === 'refused') context.problems.push(verdict.problem);
  if (verdict.outcome !== 'accepted') {
    const update = { ...operation, action: 'update', fields: diffWrittenFields(live, object) } as const;
    return verdict.outcome === 'immutable' ? planReplacement(update, verdict.fields, context) : update;
  }
  const fields = diffFields(live, verdict.result);
  if (fields.length === 0) return { ...operation, result: verdict.result };
  const update = {
    ...operation,
    action: 'update',
    result: verdict.result,
    fields,
    note: isSameSource ? 'drifted' : undefined,
  } as const;
  const recreating = changedRecreateFields(target, live, verdict.result);
  return recreating.length > 0 ? planReplacement(update, recreating, context) : update;
}

function pathsKeptLive(target: Target, isSameSource: boolean, autoscalers: Autoscalers): FieldPath[] {
  const occasion = isSameSource ? 'drift' : 'update';
  const rules = (target.handling.applyOnce ?? []).filter(
    ({ when }) => when === 'always' || when === occasion,
  );
  const paths = rules.map(({ path }) => path);
  return autoscalers.scales(target.address) ? [...paths, ['spec', 'replicas']] : paths;
}

async function planReplacement(update: Operation, fields: string[], context: Context): Promise<Operation> {
  const { target } = update;
  const verdict = await context.dryRun.ofReplacement(target);
  if (verdict.outcome === 'refused') context.problems.push(verdict.problem);
  context.problems.push(...missingConsent(target, fields, context.consent));
  return { ...update, action: 'replace', note: whyReplaced(fields) };
}

function missingReadOnly({ address, source }: Target): Problem {
  return {
    severity: 'error',
    code: 'up/read-only-missing',
    message: `${describeAddress(address)} is read-only for this app, but does not exist.`,
    at: source.origin,
    next: 'Create it first, or take it out of the read-only policy.',
  };
}
