import { diffFields, diffWrittenFields, type FieldChange } from '../diff/fields.js';
import { describeAddress } from '../ledger/address.js';
import type { Problem } from '../objects/errors.js';
import { parseKubePath } from '../objects/field-path.js';
import { type KubeObject, originOf } from '../objects/object.js';
import { isSecret } from '../objects/secrets.js';
import type { DesiredResource } from './desired.js';
import type { DryRun } from './dry-run.js';
import { objectToSend } from './keep-live.js';
import type { Operation } from './types.js';
import { tryUpdate } from './update.js';

/** The labels and annotations with which a tool, Keelson included, marks what it ships. */
const TRACKING_KEY =
  /^(keelson\.dev\/app|meta\.helm\.sh\/|(kustomize|helm)\.toolkit\.fluxcd\.io\/name|argocd\.argoproj\.io\/(tracking-id|instance)$)/;

/** Helm and Argo CD add these to an object whose source lacks them. */
const ADDED_LABELS = new Set(['app.kubernetes.io/managed-by', 'app.kubernetes.io/instance']);

/** Names the Flux, Argo CD or Helm object that ships a live object. */
export function shipperOf({ metadata }: KubeObject): string | undefined {
  const marks = { ...metadata.labels, ...metadata.annotations };
  const named = (what: string, name: string, namespace: string): string | undefined =>
    marks[name] && `${what} ${marks[namespace]}/${marks[name]}`;
  const managers = (metadata.managedFields ?? []) as { manager?: string }[];
  const isFromArgo = managers.some(({ manager }) => manager?.startsWith('argocd-'));
  // Many charts set the label that older versions of Argo CD track by, so it proves nothing alone.
  const application =
    marks['argocd.argoproj.io/tracking-id']?.split(':')[0] ??
    marks['argocd.argoproj.io/instance'] ??
    (isFromArgo ? marks['app.kubernetes.io/instance'] : undefined);
  return (
    named('the Flux HelmRelease', 'helm.toolkit.fluxcd.io/name', 'helm.toolkit.fluxcd.io/namespace') ??
    named(
      'the Flux Kustomization',
      'kustomize.toolkit.fluxcd.io/name',
      'kustomize.toolkit.fluxcd.io/namespace',
    ) ??
    (application && `the Argo CD Application ${application}`) ??
    named('the Helm release', 'meta.helm.sh/release-name', 'meta.helm.sh/release-namespace')
  );
}

/**
 * Says what the tool that owns an object would change if it shipped the source. The server is asked as for an
 * adoption, which also removes the fields that the tool had set and the source no longer has.
 */
export async function previewUpdate(
  unchanged: Operation,
  live: KubeObject,
  { dryRun, problems }: { dryRun: DryRun; problems: Problem[] },
): Promise<Operation> {
  const { desired } = unchanged;
  const { verdict } = await tryUpdate({ ...unchanged, isAdopted: true }, live, dryRun);
  if (verdict.outcome === 'refused') problems.push(verdict.problem);
  if (verdict.outcome === 'immutable') problems.push(immutable(desired, verdict.fields));
  const result = verdict.outcome === 'accepted' ? verdict.result : undefined;
  const all = result ? diffFields(live, result) : diffWrittenFields(live, objectToSend(unchanged, live));
  const fields = all.filter((field) => !isTracking(field) && !isUnknown(field, desired));
  const action = fields.length > 0 ? 'update' : 'unchanged';
  const shipper = shipperOf(live);
  return { ...unchanged, action, result, fields, shipper, note: `owned by ${shipper ?? 'no tool'}` };
}

function isTracking({ path, after }: FieldChange): boolean {
  const [root, , key = ''] = parseKubePath(path).map(String);
  return root === 'metadata' && (TRACKING_KEY.test(key) || (after === undefined && ADDED_LABELS.has(key)));
}

/** The values of a Secret that was not decrypted are placeholders, so only its keys can be compared. */
function isUnknown({ path, before, after }: FieldChange, { object, source }: DesiredResource): boolean {
  const isEncrypted = isSecret(object) && source.unknownFields !== undefined;
  return isEncrypted && path.startsWith('data') && before !== undefined && after !== undefined;
}

function immutable({ address, source }: DesiredResource, fields: readonly string[]): Problem {
  return {
    severity: 'error',
    code: 'up/immutable',
    message: `The API server will refuse to change ${fields.join(', ')} of ${describeAddress(address)}.`,
    at: originOf(source, parseKubePath(fields[0] ?? '')),
    next: 'Undo the change, give the object a new name, or delete it before this ships.',
  };
}
