import type { OamApp } from '../oam/app.js';
import type { SourcedObject } from '../objects/object.js';
import { HOME_CLUSTER } from './address.js';
import type { Release } from './release.js';

/** What delivery needs to know of the loaded sources. */
export interface Sources {
  /** Those that the Applications render to are among them. */
  objects: readonly SourcedObject[];
  oamApps: readonly OamApp[];
}

export async function releaseOf({ objects, oamApps }: Sources): Promise<Release> {
  const components = oamApps.flatMap((oamApp) => oamApp.render().components);
  return {
    objects: objects.map((source) => ({ source })),
    checks: components.flatMap(({ health }) => health.map((check) => ({ ...check, cluster: HOME_CLUSTER }))),
  };
}
