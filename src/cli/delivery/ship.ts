import { type ImageBuild, OAM_GROUP, type OamVersion } from '../../core/oam/application/model.js';
import { groupOf } from '../../core/objects/object.js';
import { writeDeployFile } from '../../core/release/deploy-file.js';
import { plainRelease, releaseOf } from '../../core/release/from-sources.js';
import { buildImages } from '../../core/release/images.js';
import type { ShipResult } from '../../core/release/ship.js';
import { up } from '../../core/release/up.js';
import type { Bundle } from '../../core/sources/types.js';
import { requireApplication } from './controller.js';
import type { RunFlags } from './flags.js';
import { openSources } from './open.js';
import { runWithTerminal } from './terminal.js';

type UpFlags = RunFlags & { resume?: boolean; 'skip-build'?: boolean };

/** `up`: renders the sources and ships their objects. */
export async function shipObjects(flags: UpFlags): Promise<ShipResult> {
  const opened = await openSources(flags);
  const builds = buildsOf(opened.sources, flags);
  return runWithTerminal(opened, flags, async ({ session, options }) => {
    const release = await releaseOf(opened.sources, session.clusters);
    const prepare = builds.length > 0 ? (): Promise<void> => buildImages(builds, session) : undefined;
    return up(session, release, { ...options, prepare, resume: flags.resume });
  });
}

/** `up --controller`: ships the Application itself, for a KubeVela controller to render. */
export async function shipApplication(flags: UpFlags, oamVersion?: OamVersion): Promise<ShipResult> {
  const opened = await openSources(flags, { stage: 'application', oamVersion });
  const objects = opened.sources.resources.map(({ source }) => source);
  const manifests = objects
    .map(({ object }) => object)
    .filter(({ apiVersion }) => groupOf(apiVersion) === OAM_GROUP);
  requireApplication(manifests);
  return runWithTerminal(opened, flags, ({ session, options }) => {
    async function prepare(): Promise<void> {
      await buildImages(buildsOf(opened.sources, flags), session);
      await writeDeployFile(manifests, process.cwd());
    }
    return up(session, plainRelease(objects), { ...options, prepare });
  });
}

function buildsOf({ oamApps }: Bundle, flags: UpFlags): ImageBuild[] {
  if (flags['skip-build'] || flags.resume) return [];
  return oamApps.flatMap(({ builds }) => builds);
}
