import { hasReason } from '../cluster/errors.js';
import { type Address, addressKey, namespaceAddress } from '../ledger/address.js';
import { describeApp } from '../ledger/app.js';
import { digestOf } from '../ledger/digest.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { type Problem, UserError } from '../objects/errors.js';
import { type DesiredResource, toDesiredResources } from './desired.js';
import { assessImpact } from './impact/assess.js';
import type { References } from './impact/references.js';
import { planOperations } from './operations.js';
import type { Release } from './release.js';
import { planRemovals, unreadableProblems } from './removals.js';
import type { Consent, Plan } from './types.js';

export interface PlanOptions {
  consent: Consent;
  references: References;
}

/** A plan, with what it was made from. */
export interface ReleasePlan extends Plan {
  readonly ledger: Ledger;
  /** Equal for two releases that are the same revision. */
  readonly digest: string;
  /** The app's namespace does not exist, and has to before the ledger can. */
  readonly needsNamespace: boolean;
}

/** Reads the clusters and says what shipping a release would do. */
export async function planRelease(
  session: Session,
  release: Release,
  options: PlanOptions,
): Promise<ReleasePlan> {
  const { consent } = options;
  const resources = await toDesiredResources(session, release.objects);
  if (isEmpty(release) && !consent.allowEmpty) throw emptySource(session);
  const ledger = await Ledger.open(session);
  const home = namespaceAddress(session.app.namespace);
  const needsNamespace = !ledger.exists && (await isMissing(session, home));
  const wanted = new Set(resources.map(({ key }) => key));
  const lateResources = release.script?.lateResources;

  const newNamespace = needsNamespace ? home : undefined;
  const { operations, problems } = await planOperations(resources, {
    session,
    consent,
    entries: ledger.entries,
    newNamespace,
    isRollback: release.restores !== undefined,
  });
  const staying = operations.map(({ desired, live }) => ({
    address: desired.address,
    uid: live?.metadata.uid,
  }));
  const removals = await planRemovals(ledger.entriesExcept(wanted), {
    session,
    consent,
    staying,
    lateResources,
  });
  const isBare = needsNamespace && !wanted.has(addressKey(home));
  if (isBare && !consent.createNamespace) problems.push(noNamespace(home));
  const impact = await assessImpact(session, { operations, removals, newNamespace, lateResources }, options);
  const digest = digestOfRelease(release, resources);
  return {
    operations,
    removals,
    findings: [
      ...(release.findings ?? []),
      ...problems,
      ...unreadableProblems(removals, 'warning'),
      ...impact,
    ],
    bareNamespace: isBare && consent.createNamespace ? home : undefined,
    lateResources,
    ledger,
    digest,
    needsNamespace,
  };
}

export function isLatestSuccess({ ledger: { latest }, digest }: ReleasePlan): boolean {
  return latest?.status === 'succeeded' && latest.digest === digest;
}

function isEmpty({ objects, script }: Release): boolean {
  return objects.length === 0 && !script?.lateResources;
}

function digestOfRelease(
  { restores, checks, script }: Release,
  resources: readonly DesiredResource[],
): string {
  const objects = Object.fromEntries(resources.map(({ key, digest, policy }) => [key, [digest, policy]]));
  return restores?.digest ?? digestOf([objects, checks, script?.definition]);
}

/** A user who is confined to a namespace may not read it, and has no need to. */
async function isMissing({ clusters }: Session, namespace: Address): Promise<boolean> {
  try {
    return (await clusters.home.get(namespace)) === undefined;
  } catch (error) {
    if (hasReason(error, 'Forbidden')) return false;
    throw error;
  }
}

function emptySource({ app }: Session): UserError {
  return new UserError(`The sources have no objects, so shipping them would empty ${describeApp(app)}.`, {
    code: 'up/empty',
    next: 'Check the sources. To remove the app, use `keelson down`, or add --allow-empty.',
  });
}

function noNamespace({ name }: Address): Problem {
  return {
    severity: 'error',
    code: 'up/no-namespace',
    message: `The app's namespace "${name}" does not exist.`,
    next: 'Add a Namespace to the sources, or add --create-namespace.',
  };
}
