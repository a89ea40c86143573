import type { Clusters } from '../ledger/session.js';
import type { OamApp } from '../oam/app.js';
import type { SourcedObject } from '../objects/object.js';
import type { Release } from '../plan/release.js';
import type { Ask } from '../workflow/script.js';

interface LoadedSources {
  /** Those that the Applications render to are among them. */
  objects: readonly SourcedObject[];
  oam?: { oamApps: readonly OamApp[] };
}

/** Without `ask`, a workflow that needs approval ends the run as suspended. */
export async function releaseOf(
  { objects, oam }: LoadedSources,
  clusters: Clusters,
  ask?: Ask,
): Promise<Release> {
  if (!oam?.oamApps.length) return plainRelease(objects);
  const { workflowRelease } = await import('../workflow/release.js');
  return workflowRelease({ objects, oamApps: oam.oamApps }, clusters, ask);
}

/** The objects as they are, with no workflow or policy. */
export function plainRelease(objects: readonly SourcedObject[]): Release {
  return { objects: objects.map((source) => ({ source })), checks: [] };
}
