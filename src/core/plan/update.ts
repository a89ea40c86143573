import { diffFields } from '../diff/fields.js';
import { describeAddress } from '../ledger/address.js';
import type { Problem } from '../objects/errors.js';
import { parseKubePath } from '../objects/field-path.js';
import type { KubeObject } from '../objects/object.js';
import { isSecret } from '../objects/secrets.js';
import { shortList } from '../objects/wording.js';
import type { DryRun, DryRunResult } from './dry-run.js';
import { objectToSend } from './keep-live.js';
import { managedFieldsOf, UPDATE_MANAGER } from './managed-fields.js';
import { fieldsInTheWay, type Merge, mergeOverLive, PLAIN_MERGE } from './merge.js';
import { COPY_ANNOTATIONS, hasRepeatedKeys } from './normalize.js';
import type { Operation } from './types.js';

/** The field managers of tools that ship whole objects from a source, as Keelson does. */
const DEPLOY_TOOLS = [
  'argocd-application-controller',
  'argocd-controller',
  'helm',
  'helm-controller',
  'kapp',
  'kubectl',
  'kubectl-client-side-apply',
  'kubectl-last-applied',
  'kustomize-controller',
];

const MAX_DISPLACEMENTS = 20;
const FIELDS_NAMED = 10;

export interface TriedUpdate {
  readonly operation: Operation;
  readonly verdict: DryRunResult;
}

/** Finds a way to update the live object that the server accepts. If there is none, gives the plainest refusal. */
export async function tryUpdate(update: Operation, live: KubeObject, dryRun: DryRun): Promise<TriedUpdate> {
  const { desired, isAdopted } = update;
  const merging = (merge: Merge): Promise<TriedUpdate> => tryMerge(update, live, merge, dryRun);
  if (isAdopted && !desired.policy.overwrite) {
    const takeover = await merging({ replacedManagers: DEPLOY_TOOLS, displaced: [] });
    // What the old tool had set may be immutable, which is no reason to replace the object.
    return takeover.verdict.outcome === 'accepted' ? takeover : merging(PLAIN_MERGE);
  }
  if (needsMerge(update, live)) return merging(PLAIN_MERGE);
  const verdict = await dryRun.ofApply(desired, objectToSend(update, live));
  if (verdict.outcome === 'refused' && verdict.fields.length > 0) {
    const merged = await merging(PLAIN_MERGE);
    if (merged.verdict.outcome === 'accepted') return merged;
  }
  return { operation: update, verdict };
}

/** Whether an earlier tool has left a copy of a Secret's values in its annotations. */
export function hasCopyOfValues(live: KubeObject): boolean {
  return isSecret(live) && COPY_ANNOTATIONS.some((name) => live.metadata.annotations?.[name] !== undefined);
}

function needsMerge({ desired }: Operation, live: KubeObject): boolean {
  if (desired.policy.overwrite) return false;
  const wasMerged = managedFieldsOf(live).some(({ manager }) => manager === UPDATE_MANAGER);
  return wasMerged || hasRepeatedKeys(desired.object) || hasCopyOfValues(live);
}

/** Takes out the fields of others that the server objects to, until it accepts the rest. */
async function tryMerge(
  update: Operation,
  live: KubeObject,
  start: Merge,
  dryRun: DryRun,
): Promise<TriedUpdate> {
  const object = objectToSend(update, live);
  let merge = start;
  let first: TriedUpdate | undefined;
  for (let attempt = 0; attempt <= MAX_DISPLACEMENTS; attempt++) {
    const merged = mergeOverLive(object, live, merge);
    const verdict = await dryRun.ofMerge(update.desired, merged, live);
    const tried = { operation: { ...update, merge }, verdict };
    if (verdict.outcome === 'accepted') return tried;
    first ??= tried;
    const refused = verdict.outcome === 'refused' ? verdict.fields.map(parseKubePath) : [];
    const inTheWay = fieldsInTheWay(merged, object, refused);
    if (inTheWay.length === 0) break;
    merge = { ...merge, displaced: [...merge.displaced, ...inTheWay] };
  }
  return first as TriedUpdate;
}

/** Names the fields of an adopted object that stay, though its source does not have them. */
export async function fieldsLeftBehind(
  { operation, verdict }: TriedUpdate,
  live: KubeObject,
  dryRun: DryRun,
): Promise<Problem[]> {
  const { desired, merge } = operation;
  if (!merge || verdict.outcome !== 'accepted') return [];
  const replacedManagers = managedFieldsOf(live)
    .map(({ manager = '' }) => manager)
    .filter((manager) => !manager.startsWith('kube-'));
  const object = objectToSend(operation, live);
  const bare = mergeOverLive(object, live, { replacedManagers, displaced: [] });
  if (isSecret(live)) bare.data = object.data;
  // The server fills its defaults in again, so that they do not count as left behind.
  const withDefaults = await dryRun.ofMerge(desired, bare, live);
  if (withDefaults.outcome !== 'accepted') return [];
  const paths = diffFields(verdict.result, withDefaults.result).map(({ path }) => path);
  if (paths.length === 0) return [];
  return [
    {
      severity: 'warning',
      code: 'up/left-behind',
      message: `${describeAddress(desired.address)} keeps fields that its source does not have: ${shortList(paths, FIELDS_NAMED)}.`,
      at: desired.source.origin,
      next: 'Add them to the source, or remove them by hand.',
    },
  ];
}
