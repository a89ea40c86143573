import type { OamApp } from '../../oam/app.js';
import type { SourcedObject } from '../../objects/object.js';
import type { Release } from '../model/release.js';
import type { Clusters } from '../model/session.js';
import type { Ask } from '../workflow/script.js';

/** What delivery needs to know of the loaded sources. */
export interface Sources {
  /** Those that the Applications render to are among them. */
  objects: readonly SourcedObject[];
  oamApps: readonly OamApp[];
}

/** Without `ask`, a workflow that needs approval ends the run as suspended. */
export async function releaseOf(sources: Sources, clusters: Clusters, ask?: Ask): Promise<Release> {
  if (sources.oamApps.length === 0)
    return { objects: sources.objects.map((source) => ({ source })), checks: [] };
  const { workflowRelease } = await import('../workflow/release.js');
  return workflowRelease(sources, clusters, ask);
}
