import { randomBytes, scryptSync } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { describeAddress } from '../ledger/address.js';
import { describeApp } from '../ledger/app.js';
import { type ClusterIdentity, identifyCluster, isSameCluster } from '../ledger/cluster-identity.js';
import { digestOf } from '../ledger/digest.js';
import type { Session } from '../ledger/session.js';
import { getOwn } from '../objects/data.js';
import { failIfErrors, messageOf, type Problem, UserError } from '../objects/errors.js';
import { parseJson } from '../objects/json.js';
import type { KubeObject } from '../objects/object.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import { readTextFile } from '../objects/text.js';
import type { ReleasePlan } from './plan.js';
import { type PlanSummary, summarise } from './summary.js';
import type { Consent } from './types.js';

const VERSION = 2;

/** The part of a saved plan that `up --plan` reads. The rest of the file is the plan as people review it. */
const SAVED_PLAN = z.object({
  version: z.number().int().min(1).max(VERSION),
  app: z.object({ name: z.string(), namespace: z.string() }),
  consent: z.record(z.string(), z.boolean()),
  images: z.record(z.string(), z.string()).optional(),
  /** What must still be true when the plan is applied. */
  basis: z.object({
    salt: z.string(),
    sources: z.string(),
    revision: z.number(),
    clusters: z.record(z.string(), z.object({ server: z.string(), uid: z.string().optional() })),
    /** By id, a digest of each change and of the live object that it starts from. */
    changes: z.record(z.string(), z.string()),
  }),
});

export type SavedPlan = Omit<z.infer<typeof SAVED_PLAN>, 'consent'> & { consent: Consent };
type Basis = SavedPlan['basis'];

/** The plan as `diff --output` saves it. It holds no Secret value. */
export async function toSavedPlan(
  session: Session,
  plan: ReleasePlan,
  consent: Consent,
): Promise<SavedPlan & PlanSummary> {
  const basis = await basisOf(session, plan, randomBytes(16).toString('hex'), VERSION);
  return {
    version: VERSION,
    app: session.app,
    consent,
    images: plan.release.images,
    ...summarise(plan),
    basis,
  };
}

export async function readSavedPlan(file: string): Promise<SavedPlan> {
  const text = await readTextFile(file);
  const unusable = (message: string, next: string): UserError =>
    new UserError(message, { code: 'plan/unreadable', at: { file }, next });
  const saveAgain = 'Save it again with `keelson diff --output FILE`.';
  let data: unknown;
  try {
    data = parseJson(text);
  } catch (error) {
    throw unusable(`This is not a saved plan, since it is not JSON: ${messageOf(error)}.`, saveAgain);
  }
  const version = z.object({ version: z.number().gt(VERSION) }).safeParse(data).data?.version;
  if (version)
    throw unusable(
      `This plan has version ${version}, and this Keelson reads ${VERSION}.`,
      'Upgrade Keelson.',
    );
  const saved = SAVED_PLAN.safeParse(data);
  if (saved.success) return saved.data;
  const field = saved.error.issues[0]?.path.join('.') || 'content';
  throw unusable(`This is not a saved plan: its ${field} is missing or wrong.`, saveAgain);
}

/** Refuses a new plan that is not the saved one, and says all that differs. */
export async function checkAgainstSaved(
  session: Session,
  plan: ReleasePlan,
  saved: SavedPlan,
): Promise<void> {
  const now = await basisOf(session, plan, saved.basis.salt, saved.version);
  const elsewhere = otherTarget(session, saved, now);
  const differences = elsewhere.length > 0 ? elsewhere : changesSince(saved.basis, now);
  failIfErrors(
    differences.map(
      (message): Problem => ({
        severity: 'error',
        code: 'plan/stale',
        message,
        next: 'Save and review a new plan with `keelson diff --output FILE`.',
      }),
    ),
  );
}

function otherTarget({ app }: Session, saved: SavedPlan, now: Basis): string[] {
  if (!isDeepStrictEqual({ ...app }, saved.app)) {
    return [`The plan was saved for the app ${describeApp(saved.app)}, not for ${describeApp(app)}.`];
  }
  return Object.entries(saved.basis.clusters).flatMap(([name, before]) => {
    const current = getOwn(now.clusters, name) as ClusterIdentity | undefined;
    if (!current || isSameCluster(before, current)) return [];
    return [
      `The plan was saved for the cluster at ${before.server}, and ${current.server} is another cluster.`,
    ];
  });
}

function changesSince(before: Basis, now: Basis): string[] {
  const shipped =
    before.revision === now.revision ? [] : ['The app has been shipped since the plan was saved.'];
  if (before.sources !== now.sources) {
    // Shipping may have changed the key of the hash, which then says nothing about the sources.
    if (shipped.length > 0) return shipped;
    return [
      'The sources give other objects than when the plan was saved. A value that a chart makes at random counts.',
    ];
  }
  const ids = new Set([...Object.keys(before.changes), ...Object.keys(now.changes)]);
  const changed = [...ids].filter((id) => before.changes[id] !== now.changes[id]);
  return [...shipped, ...changed.map((id) => `${id} has changed in the cluster since the plan was saved.`)];
}

async function basisOf(
  { clusters }: Session,
  plan: ReleasePlan,
  salt: string,
  version: number,
): Promise<Basis> {
  const operations = [...(plan.configurationHooks ?? []), ...plan.operations];
  const written = operations.filter(({ action }) => action !== 'unchanged');
  const removed = plan.removals.filter(({ action }) => action === 'delete' || action === 'release');
  const changes = [
    ...written.map(({ desired, action, fields, live }) => ({
      address: desired.address,
      state: [action, fields, versionOf(live)],
    })),
    ...removed.map(({ entry, action, live }) => ({
      address: entry.address,
      state: [action, versionOf(live)],
    })),
  ];
  const identities = new Map<string, ClusterIdentity>();
  for (const name of new Set([HOME_CLUSTER, ...changes.map(({ address }) => address.cluster)])) {
    identities.set(name, await identifyCluster(await clusters.get(name)));
  }
  // The sources hold Secret values. A slow hash, keyed with what the file hides, keeps them from being guessed.
  const ofApp = version > 1 ? await plan.ledger.privateValues() : [];
  const key = [salt, identities.get(HOME_CLUSTER)?.uid, ...ofApp].join('');
  const hidden = ({ server, uid }: ClusterIdentity): ClusterIdentity => ({
    server,
    uid: uid && digestOf([salt, uid]),
  });
  return {
    salt,
    sources: scryptSync(plan.digest, key, 16).toString('hex'),
    revision: plan.ledger.latest?.number ?? 0,
    clusters: Object.fromEntries(Array.from(identities, ([name, identity]) => [name, hidden(identity)])),
    changes: Object.fromEntries(
      changes.map(({ address, state }) => [describeAddress(address), digestOf(state)]),
    ),
  };
}

/** A new status changes the `resourceVersion` too, so the generation is used for the kinds that have one. */
function versionOf(live?: KubeObject): unknown {
  return live && [live.metadata.uid, live.metadata.generation ?? live.metadata.resourceVersion];
}
