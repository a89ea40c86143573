import type { Session } from '../ledger/session.js';
import type { Images } from '../plan/images.js';
import type { ReleasePlan } from '../plan/plan.js';
import { releaseOf } from '../plan/release.js';
import type { SavedPlan } from '../plan/saved.js';
import type { Bundle } from '../sources/types.js';
import { buildImages } from './build-images.js';
import { commitOf } from './commit.js';
import { applicationsIn, requireApplication } from './controller.js';
import { writeDeployFile } from './deploy-file.js';
import type { ShipResult } from './ship.js';
import { type UpOptions, up } from './up.js';

export interface BundleOptions extends Omit<UpOptions, 'prepare' | 'check'> {
  images?: Images;
  skipBuild?: boolean;
  /** A plan that was saved and reviewed. The run is refused unless it would do exactly that. */
  savedPlan?: SavedPlan;
}

/** All of `up` after the render: plans, builds the images, ships, and records the git commit. */
export async function shipBundle(
  session: Session,
  bundle: Bundle,
  options: BundleOptions,
): Promise<ShipResult> {
  const { savedPlan } = options;
  const release = {
    ...releaseOf(bundle, savedPlan?.images ?? options.images),
    commit: await commitOf(bundle),
  };
  const prepare = preparationOf(session, bundle, options);
  if (!savedPlan) return up(session, release, { ...options, prepare });

  const { checkAgainstSaved } = await import('../plan/saved.js');
  const check = (plan: ReleasePlan): Promise<void> => checkAgainstSaved(session, plan, savedPlan);
  // The review of the plan was its confirmation, and covered the guards that it was saved with.
  return up(session, release, { ...options, prepare, check, consent: savedPlan.consent, confirm: undefined });
}

/** What has to happen on this machine before the first write, if anything. */
function preparationOf(session: Session, bundle: Bundle, options: BundleOptions): UpOptions['prepare'] {
  const { stage, cwd } = bundle.environment.context;
  const builds = options.skipBuild || options.resume ? [] : bundle.builds;
  if (stage === 'application') requireApplication(bundle);
  const forController = stage === 'application' ? applicationsIn(bundle) : undefined;
  if (builds.length === 0 && !forController) return undefined;
  return async () => {
    await buildImages(builds, session);
    if (forController) await writeDeployFile(forController, cwd);
  };
}
