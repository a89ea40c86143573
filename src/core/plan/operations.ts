import { isDeepStrictEqual } from 'node:util';
import { diffFields, diffWrittenFields } from '../diff/fields.js';
import { conditionOf } from '../health/status.js';
import { type Address, describeAddress } from '../ledger/address.js';
import { ownerOf } from '../ledger/app.js';
import type { Entry } from '../ledger/format.js';
import type { Session } from '../ledger/session.js';
import { uniqueBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import type { Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { appliedState } from './applied.js';
import { Autoscalers } from './autoscalers.js';
import { claimsLostByScaling, Dependents } from './dependents.js';
import type { DesiredResource } from './desired.js';
import { DryRun } from './dry-run.js';
import { describeTakeovers, helmReleaseOf } from './helm-releases.js';
import { changedAmong, irreversiblePaths, notUndone } from './irreversible.js';
import { objectToSend, pathsKeptLive } from './keep-live.js';
import { hasRepeatedKeys } from './normalize.js';
import { identifyOthers, reusedContexts } from './other-clusters.js';
import { claimOn, notOurs } from './ownership.js';
import { previewUpdate, shipperOf } from './preview.js';
import { readObjects } from './read-live.js';
import {
  changedRecreateFields,
  missingFlags,
  refusedReplacement,
  refusedScaling,
  whyReplaced,
} from './replacement.js';
import { isConfiguration, Restarts } from './restarts.js';
import { isSharedBy } from './sharing.js';
import { finishRollout } from './stalled-rollouts.js';
import type { Consent, Operation } from './types.js';
import { fieldsLeftBehind, hasCopyOfValues, type TriedUpdate, tryUpdate } from './update.js';

export interface OperationOptions {
  session: Session;
  entries: ReadonlyMap<string, Entry>;
  consent: Consent;
  /** A namespace that will be there in time, though no resource creates it. */
  newNamespace?: Address;
  /** What the server refuses to take back keeps its live value, so that the rest can be restored. */
  isRollback?: boolean;
}

interface Context extends OperationOptions {
  autoscalers: Autoscalers;
  dependents: Dependents;
  dryRun: DryRun;
  restarts?: Restarts;
  /** Another tool ships these sources. Objects that were made by hand beside that tool's are then previewed too. */
  isPreview: boolean;
  problems: Problem[];
}

/** Decides, for each desired resource, whether it is to be created, updated, replaced or left as it is. */
export async function planOperations(
  resources: readonly DesiredResource[],
  options: OperationOptions,
): Promise<{ operations: Operation[]; problems: Problem[] }> {
  const { session, entries, consent, newNamespace } = options;
  const { clusters } = session;
  const addresses = resources.map(({ address }) => address);
  const live = await readObjects(clusters, addresses);
  const identities = await identifyOthers(clusters, addresses);
  const autoscalers = await Autoscalers.find(session, resources, live, entries);
  const created = [
    ...resources.filter(({ key }) => !live.has(key)),
    ...(newNamespace ? [{ address: newNamespace }] : []),
  ];
  const changed = resources.filter(
    ({ key, digest }) => !live.has(key) || entries.get(key)?.source !== digest,
  );
  const dryRun = new DryRun(clusters, created, changed);
  const isPreview =
    consent.preview === true && [...live.values()].some((each) => !ownerOf(each) && shipperOf(each));
  const shared = { ...options, autoscalers, dryRun, isPreview, dependents: new Dependents(clusters) };
  const planned = new Map<DesiredResource, { operation: Operation; problems: Problem[] }>();
  async function plan(desired: DesiredResource, restarts?: Restarts): Promise<Operation> {
    session.signal.throwIfAborted();
    const context = { ...shared, restarts, problems: [] };
    const first = await planOperation(desired, live.get(desired.key), context);
    const { operation, problems } = await finishRollout(first, clusters);
    planned.set(desired, { operation, problems: [...context.problems, ...problems] });
    return operation;
  }

  // Configuration is planned first, since what changes in it decides which workloads restart.
  // What is new has nothing to restart, so it need not wait.
  const isFirst = ({ address, key }: DesiredResource): boolean => isConfiguration(address) || !live.has(key);
  const plannedFirst = await concurrently(resources.filter(isFirst), (each) => plan(each));
  const configs = plannedFirst.filter(({ desired }) => isConfiguration(desired.address));
  const others = resources.filter((each) => !isFirst(each));
  const restarts = new Restarts(configs, others, live, entries);
  await concurrently(others, (each) => plan(each, restarts));

  const results = resources.flatMap((desired) => planned.get(desired) ?? []);
  const operations = results.map(({ operation }) => ({
    ...restarts.withReaders(operation),
    clusterIdentity: identities.get(operation.desired.address.cluster),
  }));
  const problems = [
    ...reusedContexts(operations, entries, consent),
    ...autoscalers.warnings,
    ...dryRun.warnings,
    ...results.flatMap((each) => each.problems),
    ...(await describeTakeovers(operations, clusters)),
  ];
  // Every object in a missing namespace meets the same refusal, and each dry run of an object the same warning.
  return { operations, problems: uniqueBy(problems, ({ message }) => message) };
}

async function planOperation(
  desired: DesiredResource,
  live: KubeObject | undefined,
  context: Context,
): Promise<Operation> {
  const operation: Operation = { desired, live, action: 'unchanged', keptLive: [], fields: [] };
  const entry = context.entries.get(desired.key);
  if (desired.policy.readOnly) {
    if (!live) context.problems.push(missingReadOnly(desired));
    return { ...operation, note: 'read-only' };
  }
  if (!live) {
    const verdict = await context.dryRun.ofCreation(desired);
    if (verdict.outcome === 'refused') context.problems.push(verdict.problem);
    const note = entry?.removedWhenFinished && 'it was removed after its last run, and runs again';
    return { ...operation, action: 'create', note };
  }
  if (live.metadata.deletionTimestamp) {
    return { ...operation, action: 'create', note: 'once its deletion has ended' };
  }

  const { app } = context.session;
  const claim = claimOn(live, desired, { app, entry, consent: context.consent });
  if (claim === 'refused' && context.isPreview && !ownerOf(live)) {
    const isScaled = context.autoscalers.scales(desired.address);
    const keptLive = pathsKeptLive(desired, live, { isScaled, restarts: false });
    return previewUpdate({ ...operation, keptLive }, live, context);
  }
  if (claim === 'refused') {
    context.problems.push(notOurs(live, desired));
    return { ...operation, action: 'update' };
  }
  if (claim === 'adopted') {
    const helmRelease = helmReleaseOf(live, desired.address.cluster);
    const adoption = await planUpdate({ ...operation, isAdopted: true, helmRelease }, live, context);
    return withNote(adoption, 'adopted');
  }
  const planned =
    claim === 'guest' ? { ...operation, isGuest: true } : await planUpdate(operation, live, context);
  const mustJoin = desired.policy.shared && planned.action === 'unchanged' && !isSharedBy(live, app);
  return mustJoin ? { ...planned, action: 'update', note: 'shared from now on' } : planned;
}

async function planUpdate(unchanged: Operation, live: KubeObject, context: Context): Promise<Operation> {
  const { desired } = unchanged;
  if (isFailedJob(desired, live)) return planReplacement(unchanged, live, undefined, context);
  const entry = context.entries.get(desired.key);
  const restart = context.restarts?.of(desired);
  const isScaled = context.autoscalers.scales(desired.address);
  const keptLive = pathsKeptLive(desired, live, { entry, isScaled, restarts: restart !== undefined });
  const operation = { ...unchanged, keptLive };
  if (keptLive.some((path) => path.length === 0)) return operation;
  const isKnownUnchanged =
    isDeepStrictEqual(entry?.applied, appliedState(desired, keptLive, live)) &&
    !(restart || hasRepeatedKeys(desired.object) || hasCopyOfValues(live));
  if (isKnownUnchanged) return operation;

  const update = {
    ...operation,
    action: 'update',
    restartCount: restart?.count,
    note: restart?.note,
  } as const;
  let tried = await tryUpdate(update, live, context.dryRun);
  if (context.isRollback) tried = await keepIrreversible(tried, live, context);
  if (unchanged.isAdopted) context.problems.push(...(await fieldsLeftBehind(tried, live, context.dryRun)));
  return concludeUpdate(tried, live, context);
}

/** Turns the server's verdict on an update into what is to be done. */
async function concludeUpdate(
  { operation, verdict }: TriedUpdate,
  live: KubeObject,
  context: Context,
): Promise<Operation> {
  const { desired } = operation;
  if (verdict.outcome === 'refused') context.problems.push(verdict.problem);
  if (verdict.outcome !== 'accepted') {
    const update = { ...operation, fields: diffWrittenFields(live, objectToSend(operation, live)) };
    return verdict.outcome === 'immutable' ? planReplacement(update, live, verdict.fields, context) : update;
  }
  const { result } = verdict;
  const fields = diffFields(live, result);
  const update = { ...operation, result, fields };
  if (hasCopyOfValues(live)) return withNote(update, 'removes the copy of its values from its annotations');
  if (fields.length === 0) return { ...update, action: 'unchanged' };
  const recreating = changedRecreateFields(desired, live, result);
  if (recreating.length > 0) return planReplacement(update, live, recreating, context);
  const claims = claimsLostByScaling(live, result);
  if (claims.length > 0) {
    if (!context.consent.deleteData) context.problems.push(refusedScaling(desired, claims));
    return withNote(update, `deletes the claims ${claims.join(', ')}`);
  }
  const isSameSource = context.entries.get(desired.key)?.source === desired.digest;
  return isSameSource && !update.note ? withNote(update, 'drifted') : update;
}

/** `fields` are those that cannot change in place. A failed Job has none, and is replaced to run it again. */
async function planReplacement(
  operation: Operation,
  live: KubeObject,
  fields: readonly string[] | undefined,
  context: Context,
): Promise<Operation> {
  const { desired } = operation;
  const verdict = await context.dryRun.ofReplacement(desired);
  if (verdict.outcome === 'refused') context.problems.push(verdict.problem);
  const claims = await context.dependents.claimsOf(desired.address, live);
  const reason = fields ? whyReplaced(fields) : 'it has failed, and runs again';
  const note = claims.length > 0 ? `${reason}; deletes the claims ${claims.join(', ')}` : reason;
  const flags = missingFlags(desired, fields ?? [], claims, context.consent);
  if (flags.length > 0) context.problems.push(refusedReplacement(desired, fields ?? [], note, flags));
  return { ...operation, action: 'replace', merge: undefined, restartCount: undefined, note };
}

/** Tries a refused rollback again, with the live values of the fields that the server objects to. */
async function keepIrreversible(
  tried: TriedUpdate,
  live: KubeObject,
  context: Context,
): Promise<TriedUpdate> {
  const { operation, verdict } = tried;
  const { desired } = operation;
  if (verdict.outcome === 'accepted' || verdict.outcome === 'unjudged') return tried;
  let next: string | undefined;
  if (verdict.outcome === 'immutable') {
    const claims = await context.dependents.claimsOf(desired.address, live);
    const flags = missingFlags(desired, verdict.fields, claims, context.consent);
    if (flags.length === 0) return tried;
    next = `To delete the object and create it as it was, add ${flags.join(' ')}.`;
  }
  const paths = irreversiblePaths(desired, live, verdict.fields);
  if (paths.length === 0) return tried;
  const keptLive = [...operation.keptLive, ...paths];
  const partial = await tryUpdate({ ...operation, keptLive, merge: undefined }, live, context.dryRun);
  if (partial.verdict.outcome !== 'accepted') return tried;
  const changed = changedAmong(paths, diffWrittenFields(live, desired.object));
  context.problems.push(notUndone(desired, changed, next));
  return partial;
}

function isFailedJob({ address }: DesiredResource, live: KubeObject): boolean {
  return address.group === 'batch' && address.kind === 'Job' && Boolean(conditionOf(live, 'Failed', 'True'));
}

function withNote(operation: Operation, note: string): Operation {
  return { ...operation, note: operation.note ? `${note}; ${operation.note}` : note };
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
