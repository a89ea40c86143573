import { isDeepStrictEqual } from 'node:util';
import { diffFields, diffWrittenFields } from '../diff/fields.js';
import { type Address, describeAddress } from '../ledger/address.js';
import { ownerOf } from '../ledger/app.js';
import type { Entry } from '../ledger/format.js';
import type { Session } from '../ledger/session.js';
import { uniqueBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import type { Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import { appliedState } from './applied.js';
import { Autoscalers } from './autoscalers.js';
import type { DesiredResource } from './desired.js';
import { DryRun } from './dry-run.js';
import { withLiveValues } from './keep-live.js';
import { claimOn, notOurs } from './ownership.js';
import { readObjects } from './read-live.js';
import { changedRecreateFields, missingConsent, whyReplaced } from './replacement.js';
import { isSharedBy } from './sharing.js';
import type { Consent, Operation } from './types.js';

interface OperationOptions {
  session: Session;
  entries: ReadonlyMap<string, Entry>;
  consent: Consent;
  /** A namespace that will be there in time, though no resource creates it. */
  newNamespace?: Address;
}

interface Context extends OperationOptions {
  autoscalers: Autoscalers;
  dryRun: DryRun;
  problems: Problem[];
}

/** Decides, for each desired resource, whether it is to be created, updated, replaced or left as it is. */
export async function planOperations(
  resources: readonly DesiredResource[],
  options: OperationOptions,
): Promise<{ operations: Operation[]; problems: Problem[] }> {
  const { session, entries, newNamespace } = options;
  const addresses = resources.map(({ address }) => address);
  const live = await readObjects(session.clusters, addresses);
  const autoscalers = await Autoscalers.find(session, resources, live, entries);
  const created = [
    ...resources.filter(({ key }) => !live.has(key)),
    ...(newNamespace ? [{ address: newNamespace }] : []),
  ];
  const changed = resources.filter(
    ({ key, digest }) => !live.has(key) || entries.get(key)?.source !== digest,
  );
  const dryRun = new DryRun(session.clusters, created, changed);
  const planned = await concurrently(resources, async (desired) => {
    session.signal.throwIfAborted();
    const context = { ...options, autoscalers, dryRun, problems: [] };
    const operation = await planOperation(desired, live.get(desired.key), context);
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
  desired: DesiredResource,
  live: KubeObject | undefined,
  context: Context,
): Promise<Operation> {
  const operation: Operation = { desired, live, action: 'unchanged', keptLive: [], fields: [] };
  if (desired.policy.readOnly) {
    if (!live) context.problems.push(missingReadOnly(desired));
    return { ...operation, note: 'read-only' };
  }
  if (!live) {
    const verdict = await context.dryRun.of(desired, desired.object);
    if (verdict.outcome === 'refused') context.problems.push(verdict.problem);
    return { ...operation, action: 'create' };
  }
  if (live.metadata.deletionTimestamp) {
    return { ...operation, action: 'create', note: 'once its deletion has ended' };
  }

  const { app } = context.session;
  // Somebody may have replaced its labels, which is drift like any other.
  const isListed = !ownerOf(live) && context.entries.get(desired.key)?.uid === live.metadata.uid;
  const claim = isListed ? 'owned' : claimOn(live, desired, app, context.consent);
  if (claim === 'refused') {
    context.problems.push(notOurs(live, desired));
    return { ...operation, action: 'update' };
  }
  const planned =
    claim === 'guest' ? { ...operation, isGuest: true } : await planUpdate(operation, live, context);
  if (claim === 'adopted') return { ...planned, isAdopted: true, note: planned.note ?? 'adopted' };
  const mustJoin = desired.policy.shared && planned.action === 'unchanged' && !isSharedBy(live, app);
  return mustJoin ? { ...planned, action: 'update', note: 'shared from now on' } : planned;
}

async function planUpdate(unchanged: Operation, live: KubeObject, context: Context): Promise<Operation> {
  const { desired } = unchanged;
  const entry = context.entries.get(desired.key);
  const isSameSource = entry?.source === desired.digest;
  const keptLive = pathsKeptLive(desired, isSameSource, context.autoscalers);
  const operation = { ...unchanged, keptLive };
  const isFrozen = entry !== undefined && keptLive.some((path) => path.length === 0);
  if (isFrozen || isDeepStrictEqual(entry?.applied, appliedState(desired, keptLive, live))) return operation;

  const object = withLiveValues(desired.object, live, keptLive);
  const verdict = await context.dryRun.of(desired, object);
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
  const recreating = changedRecreateFields(desired, live, verdict.result);
  return recreating.length > 0 ? planReplacement(update, recreating, context) : update;
}

function pathsKeptLive(
  desired: DesiredResource,
  isSameSource: boolean,
  autoscalers: Autoscalers,
): FieldPath[] {
  const occasion = isSameSource ? 'drift' : 'update';
  const rules = (desired.policy.applyOnce ?? []).filter(({ when }) => when === 'always' || when === occasion);
  const paths = rules.map(({ path }) => path);
  return autoscalers.scales(desired.address) ? [...paths, ['spec', 'replicas']] : paths;
}

async function planReplacement(update: Operation, fields: string[], context: Context): Promise<Operation> {
  const { desired } = update;
  const verdict = await context.dryRun.ofReplacement(desired);
  if (verdict.outcome === 'refused') context.problems.push(verdict.problem);
  context.problems.push(...missingConsent(desired, fields, context.consent));
  return { ...update, action: 'replace', note: whyReplaced(fields) };
}

function missingReadOnly({ address, source }: DesiredResource): Problem {
  return {
    severity: 'error',
    code: 'up/read-only-missing',
    message: `${describeAddress(address)} is read-only for this app, but does not exist.`,
    at: source.origin,
    next: 'Create it first, or take it out of the read-only policy.',
  };
}
