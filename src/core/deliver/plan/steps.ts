import { isDeepStrictEqual } from 'node:util';
import { uniqueBy } from '../../objects/collections.js';
import type { Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath } from '../../objects/origin.js';
import { type Address, describeAddress } from '../address.js';
import { ownerOf } from '../app.js';
import { concurrently } from '../concurrency.js';
import type { Entry } from '../ledger/format.js';
import { readObjects } from '../live.js';
import type { Session } from '../session.js';
import { isSharedBy } from '../sharing.js';
import type { Target } from '../target.js';
import { appliedState } from './applied.js';
import { Autoscalers } from './autoscalers.js';
import { DryRun } from './dry-run.js';
import { diffFields, diffWrittenFields } from './field-diff.js';
import { withLiveValues } from './keep-live.js';
import { claimOn, notOurs } from './ownership.js';
import { changedRecreateFields, missingConsent, whyReplaced } from './replacement.js';
import type { Consent, Step } from './types.js';

interface StepOptions {
  session: Session;
  entries: ReadonlyMap<string, Entry>;
  consent: Consent;
  /** A namespace that will be there in time, though no target creates it. */
  newNamespace?: Address;
}

interface Context extends StepOptions {
  autoscalers: Autoscalers;
  dryRun: DryRun;
  problems: Problem[];
}

/** Decides, for each target, whether it is to be created, updated, replaced or left as it is. */
export async function planSteps(
  targets: readonly Target[],
  options: StepOptions,
): Promise<{ steps: Step[]; problems: Problem[] }> {
  const { session, entries, newNamespace } = options;
  const live = await readObjects(
    session.clusters,
    targets.map(({ address }) => address),
  );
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
    return { step: await planStep(target, live.get(target.key), context), problems: context.problems };
  });
  const found = planned.flatMap((each) => each.problems);
  // Every object in a missing namespace meets the same refusal.
  const problems = uniqueBy(found, ({ message }) => message);
  return {
    steps: planned.map(({ step }) => step),
    problems: [...autoscalers.warnings, ...dryRun.warnings, ...problems],
  };
}

async function planStep(target: Target, live: KubeObject | undefined, context: Context): Promise<Step> {
  const step: Step = { target, live, action: 'unchanged', keptLive: [], fields: [] };
  if (target.handling.readOnly) {
    if (!live) context.problems.push(missingReadOnly(target));
    return { ...step, note: 'read-only' };
  }
  if (!live) {
    const trial = await context.dryRun.of(target, target.object);
    if (trial.outcome === 'refused') context.problems.push(trial.problem);
    return { ...step, action: 'create' };
  }
  if (live.metadata.deletionTimestamp)
    return { ...step, action: 'create', note: 'once its deletion has ended' };

  const { app } = context.session;
  // Somebody may have replaced its labels, which is drift like any other.
  const isListed = !ownerOf(live) && context.entries.get(target.key)?.uid === live.metadata.uid;
  const claim = isListed ? 'owned' : claimOn(live, target, app, context.consent);
  if (claim === 'refused') {
    context.problems.push(notOurs(live, target));
    return { ...step, action: 'update' };
  }
  const planned = claim === 'guest' ? { ...step, isGuest: true } : await planUpdate(step, live, context);
  if (claim === 'adopted') return { ...planned, isAdopted: true, note: planned.note ?? 'adopted' };
  const mustJoin = target.handling.shared && planned.action === 'unchanged' && !isSharedBy(live, app);
  return mustJoin ? { ...planned, action: 'update', note: 'shared from now on' } : planned;
}

async function planUpdate(unchanged: Step, live: KubeObject, context: Context): Promise<Step> {
  const { target } = unchanged;
  const entry = context.entries.get(target.key);
  const isSameSource = entry?.source === target.digest;
  const keptLive = pathsKeptLive(target, isSameSource, context.autoscalers);
  const step = { ...unchanged, keptLive };
  const isFrozen = entry !== undefined && keptLive.some((path) => path.length === 0);
  if (isFrozen || isDeepStrictEqual(entry?.applied, appliedState(target, keptLive, live))) return step;

  const object = withLiveValues(target.object, live, keptLive);
  const trial = await context.dryRun.of(target, object);
  if (trial.outcome === 'refused') context.problems.push(trial.problem);
  if (trial.outcome !== 'accepted') {
    const update = { ...step, action: 'update', fields: diffWrittenFields(live, object) } as const;
    return trial.outcome === 'immutable' ? planReplacement(update, trial.fields, context) : update;
  }
  const fields = diffFields(live, trial.result);
  if (fields.length === 0) return { ...step, result: trial.result };
  const update = {
    ...step,
    action: 'update',
    result: trial.result,
    fields,
    note: isSameSource ? 'drifted' : undefined,
  } as const;
  const recreating = changedRecreateFields(target, live, trial.result);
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

async function planReplacement(update: Step, fields: string[], context: Context): Promise<Step> {
  const { target } = update;
  const trial = await context.dryRun.ofReplacement(target);
  if (trial.outcome === 'refused') context.problems.push(trial.problem);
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
