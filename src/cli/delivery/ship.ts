import { requireApplication, writeDeployFile } from '../../core/deliver/controller.js';
import { releaseOf } from '../../core/deliver/sources.js';
import { type UpResult, up } from '../../core/deliver/up.js';
import type { OamVersion } from '../../core/oam/application/model.js';
import { attend } from './attend.js';
import type { RunFlags } from './flags.js';
import { openSources } from './open.js';

/** `up`: renders the sources and ships their objects. */
export async function shipObjects(flags: RunFlags & { resume?: boolean }): Promise<UpResult> {
  const opened = await openSources(flags);
  const { objects, oam } = opened.sources;
  return attend(opened, flags, async ({ session, options }) => {
    const release = await releaseOf({ objects, oamApps: oam?.oamApps ?? [] });
    return up(session, release, { ...options, resume: flags.resume });
  });
}

/** `up --controller`: ships the Application itself, for a KubeVela controller to render. */
export async function shipApplication(flags: RunFlags, oamVersion?: OamVersion): Promise<UpResult> {
  const opened = await openSources(flags, { stage: 'application', oamVersion });
  const { objects, oam } = opened.sources;
  const manifests = (oam?.objects ?? []).map(({ object }) => object);
  requireApplication(manifests);
  const release = { objects: objects.map((source) => ({ source })), checks: [] };
  const prepare = (): Promise<void> => writeDeployFile(manifests, process.cwd());
  return attend(opened, flags, ({ session, options }) => up(session, release, { ...options, prepare }));
}
