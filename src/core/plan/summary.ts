import type { FieldChange } from '../diff/fields.js';
import type { Address } from '../ledger/address.js';
import type { Problem } from '../objects/errors.js';
import { hookOf } from '../objects/hooks.js';
import { idOf } from '../objects/identity.js';
import type { KubeObject } from '../objects/object.js';
import { describeOrigin, type Origin } from '../objects/origin.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import { withoutSecrets } from '../objects/secrets.js';
import type { Step } from '../workflow/step.js';
import type { PlanStep } from './steps.js';
import type { Action, Operation, Plan, Removal } from './types.js';

export interface Placed {
  id: string;
  /** Absent for the cluster that the command was pointed at. */
  cluster?: string;
  note?: string;
}

export interface Change extends Placed {
  action: Action;
  /** The Flux, Argo CD or Helm object that owns it, in which case the change is only a preview. */
  owner?: string;
  at?: Origin;
  fields?: readonly FieldChange[];
  /** With `--show-created`, the object that is to be created. */
  object?: KubeObject;
}

export interface StepSummary extends Pick<Step, 'name' | 'type' | 'if' | 'effect'> {
  /** For a step that applies objects or runs hooks. */
  objects?: Placed[];
  subSteps?: StepSummary[];
}

/** A plan as it is shown, and as `--json` prints it. It holds no Secret value. */
export interface PlanSummary {
  changes: Change[];
  /** Objects that have left the sources but stay in the cluster. */
  kept: Placed[];
  /** What the run does, in order. */
  steps: StepSummary[];
  /** The hooks that no release runs: Helm's tests, and those that Argo CD skips. */
  skipped?: Placed[];
  findings: readonly Problem[];
  /** More changes may follow from values that are known only during the run. */
  partial?: boolean;
}

export function summarise(plan: Plan, { showCreated }: { showCreated?: boolean } = {}): PlanSummary {
  const { removals, steps, hooks, findings, bareNamespace, lateResources } = plan;
  const operations = [...(plan.configurationHooks ?? []), ...plan.operations];
  const skipped = hooks.filter(({ object }) => hookOf(object)?.events.length === 0);
  const deleted = removals.filter(({ action }) => action === 'delete');
  const kept = removals.filter(({ action, note }) => action !== 'delete' && note);
  return {
    changes: [
      ...(bareNamespace ? [creationOf(bareNamespace)] : []),
      ...operations.map((operation) => changeOf(operation, showCreated)),
      ...deleted.map((removal) => ({ ...placedRemoval(removal), action: 'delete' as const })),
    ],
    kept: kept.map(placedRemoval),
    steps: steps.map(summariseStep),
    skipped: skipped.length > 0 ? skipped.map(({ address }) => placed(address)) : undefined,
    findings,
    partial: lateResources && true,
  };
}

export function hasWrites({ operations, removals, steps }: Plan): boolean {
  return (
    steps.some(({ type }) => type === 'hooks') ||
    operations.some(({ action }) => action !== 'unchanged') ||
    removals.some(({ action }) => action === 'delete' || action === 'release')
  );
}

export function summariseStep(step: Step | PlanStep): StepSummary {
  const { name, type, effect, subSteps } = step;
  return {
    name,
    type,
    if: step.if,
    effect,
    objects: 'resources' in step ? step.resources.map(({ address }) => placed(address)) : undefined,
    subSteps: subSteps?.length ? subSteps.map(summariseStep) : undefined,
  };
}

function creationOf(namespace: Address): Change {
  return { ...placed(namespace), action: 'create', note: 'the app does not own it' };
}

function changeOf({ desired, action, fields, note, shipper }: Operation, showCreated = false): Change {
  const change = { ...placed(desired.address), action, note, owner: shipper };
  if (action === 'unchanged') return change;
  const { origin } = desired.source;
  const at = describeOrigin(origin) ? origin : undefined;
  const object = showCreated && action === 'create' ? withoutSecrets(desired.object) : undefined;
  return { ...change, at, fields: fields.length > 0 ? fields : undefined, object };
}

function placedRemoval({ entry, note }: Removal): Placed {
  return { ...placed(entry.address), note };
}

export function placed(address: Address): Placed {
  return { id: idOf(address), cluster: address.cluster === HOME_CLUSTER ? undefined : address.cluster };
}
