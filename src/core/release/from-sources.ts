import type { Clusters } from '../ledger/session.js';
import type { SourcedObject } from '../objects/object.js';
import type { Release } from '../plan/release.js';
import type { Bundle } from '../sources/types.js';
import type { Ask } from '../workflow/script.js';

/** Without `ask`, a workflow that needs approval ends the run as suspended. */
export async function releaseOf(
  { resources, oamApps }: Bundle,
  clusters: Clusters,
  ask?: Ask,
): Promise<Release> {
  const objects = resources.map(({ source }) => source);
  if (oamApps.length === 0) return plainRelease(objects);
  const { workflowRelease } = await import('../workflow/release.js');
  return workflowRelease({ objects, oamApps }, clusters, ask);
}

/** The objects as they are, with no workflow or policy. */
export function plainRelease(objects: readonly SourcedObject[]): Release {
  return { objects: objects.map((source) => ({ source })), checks: [] };
}
