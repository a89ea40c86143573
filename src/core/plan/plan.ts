import { hasReason } from '../cluster/errors.js';
import { type Address, addressKey, namespaceAddress } from '../ledger/address.js';
import { describeApp } from '../ledger/app.js';
import { digestOf } from '../ledger/digest.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { type Problem, UserError } from '../objects/errors.js';
import type { LateResources } from '../workflow/late-resources.js';
import { type DesiredResource, toDesiredResources } from './desired.js';
import { declarationKey } from './desired-checks.js';
import { isHook } from './hooks.js';
import { lostWithIgnoredFiles } from './ignored-files.js';
import { checkImageNames, withImages } from './images.js';
import { assessImpact } from './impact/assess.js';
import type { References } from './impact/references.js';
import { otherEnvironment } from './other-environment.js';
import { type Release, workflowsToRun } from './release.js';
import { planRemovals, unreadableProblems } from './removals.js';
import { releaseSteps } from './steps.js';
import type { Consent, Plan } from './types.js';
import { planWrites } from './writes.js';

export interface PlanOptions {
  consent: Consent;
  references: References;
  /** Show the content of the objects that are to be created. */
  showCreated?: boolean;
}

/** A plan, with what it was made from. */
export interface ReleasePlan extends Plan {
  readonly release: Release;
  readonly ledger: Ledger;
  /** Equal for two releases that are the same revision. */
  readonly digest: string;
  /** The app's namespace does not exist, so it must be created before the ledger is written. */
  readonly needsNamespace: boolean;
}

/** Reads the clusters and says what shipping a release would do. */
export async function planRelease(
  session: Session,
  release: Release,
  options: PlanOptions,
): Promise<ReleasePlan> {
  const { consent } = options;
  const lateResources = lateResourcesOf(release);
  const all = await desiredResourcesOf(session, release, consent);
  const hooks = all.filter(isHook);
  const digest = digestOfRelease(release, all);

  const ledger = await Ledger.open(session);
  await ledger.unseal(all.map(({ address }) => address));
  const home = namespaceAddress(session.app.namespace);
  const needsNamespace = !ledger.exists && (await isMissing(session, home));
  const newNamespace = needsNamespace ? home : undefined;
  const isRollback = release.restores !== undefined;
  const writes = await planWrites(all, { session, consent, newNamespace, ledger, digest, isRollback });
  const { operations, hookOperations, problems } = writes;
  const keys = new Set(all.map(({ key }) => key));
  const staying = [
    ...operations.map(({ desired, live }) => ({ address: desired.address, uid: live?.metadata.uid })),
    ...hooks.map(({ address }) => ({ address })),
  ];
  const removals = await planRemovals(ledger.entriesExcept(keys), {
    session,
    consent,
    staying,
    lateResources,
  });
  const isBare = needsNamespace && !keys.has(addressKey(home));
  if (isBare && !consent.createNamespace) problems.push(noNamespace(home));
  const proposal = {
    operations: [...operations, ...hookOperations],
    removals,
    newNamespace,
    lateResources,
  };
  const impact = await assessImpact(session, proposal, options);
  return {
    operations,
    removals,
    steps: releaseSteps({ ...writes, workflows: workflowsToRun(release) }),
    hooks,
    configurationHooks: writes.configurationHooks,
    findings: [
      ...otherEnvironment(session, ledger, consent),
      ...(release.findings ?? []),
      ...problems,
      ...(await lostWithIgnoredFiles(removals, release, session.app)),
      ...unreadableProblems(removals, 'warning'),
      ...impact,
    ],
    bareNamespace: isBare && consent.createNamespace ? home : undefined,
    lateResources,
    release,
    ledger,
    digest,
    needsNamespace,
  };
}

/** Whether the latest revision is this very release, and was shipped to its end. */
export function isShipped({ ledger: { latest }, digest }: ReleasePlan): boolean {
  return latest?.digest === digest && (latest.status === 'succeeded' || latest.status === 'applied');
}

/** All that is known before the run, hooks included, with the images of `--image`. */
async function desiredResourcesOf(
  session: Session,
  release: Release,
  consent: Consent,
): Promise<DesiredResource[]> {
  const asWritten = await toDesiredResources(session, release.resources);
  // A workflow may bring further objects during the run, so neither check would be conclusive.
  if (!lateResourcesOf(release)) {
    if (asWritten.length === 0 && !consent.allowEmpty && !(await onlyRunsSteps(session, release))) {
      throw emptySource(session);
    }
    const objects = asWritten.map(({ object }) => object);
    checkImageNames(objects, release.images);
  }
  return asWritten.map((desired) => withImages(desired, release.images));
}

/** A workflow may do nothing but call out. That is no mistake, unless the app has objects to lose. */
async function onlyRunsSteps(session: Session, release: Release): Promise<boolean> {
  return workflowsToRun(release).length > 0 && (await Ledger.open(session)).entries.size === 0;
}

function lateResourcesOf({ workflows = [] }: Release): LateResources[] | undefined {
  const late = workflows.flatMap(({ lateResources }) => lateResources);
  return late.length > 0 ? late : undefined;
}

function digestOfRelease(release: Release, resources: readonly DesiredResource[]): string {
  if (release.restores) return release.restores.digest;
  const objects = Object.fromEntries(
    resources.map((desired) => [declarationKey(desired), [desired.digest, desired.policy]]),
  );
  const applications = workflowsToRun(release).map(({ context }) => context.oamApp.application);
  return digestOf([objects, release.healthChecks, applications.length > 0 ? applications : undefined]);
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
