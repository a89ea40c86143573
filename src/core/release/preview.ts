import { resolveApp } from '../ledger/app.js';
import type { Session } from '../ledger/session.js';
import { hookOf } from '../objects/hooks.js';
import { identityOf, keyOf } from '../objects/identity.js';
import type { SourcedObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import { Scopes } from '../objects/scope.js';
import type { PlanOptions } from '../plan/plan.js';
import type { Release } from '../plan/release.js';
import type { Bundle } from '../sources/types.js';
import { diff } from './diff.js';

/** Sources that another tool ships need no app name, but a plan needs one to look for a ledger. */
export const PREVIEW_APP_NAME = 'keelson-preview';

/**
 * As `diff`, but objects that Flux, Argo CD or Helm own are previewed rather than refused. If there are any, the
 * preview also has the objects that Flux or Argo CD would apply for the sources.
 */
export async function diffOrPreview(
  session: Session,
  bundle: Bundle,
  release: Release,
  options: PlanOptions,
): ReturnType<typeof diff> {
  const followed = followedResources(bundle);
  const preview = await diff(
    session,
    { ...release, resources: [...release.resources, ...followed] },
    { ...options, consent: { ...options.consent, preview: true } },
  );
  if (preview.plan.operations.some(({ shipper }) => shipper)) return preview;
  // Nobody else ships these sources, so they need a name after all, and this throws if they have none.
  if (session.app.name === PREVIEW_APP_NAME) resolveApp(bundle);
  return followed.length > 0 ? diff(session, release, options) : preview;
}

function followedResources({ objects, resources, namespace }: Bundle): Resource[] {
  const scopes = new Scopes(objects.map(({ object }) => object));
  const keyOfSource = ({ object }: SourcedObject): string => keyOf(identityOf(object, scopes, namespace));
  // Flux applies the folder that defines Flux itself, so some objects are both.
  const own = new Set(resources.map(({ source }) => keyOfSource(source)));
  return objects
    .filter((source) => source.appliedBy && !hookOf(source.object) && !own.has(keyOfSource(source)))
    .map((source) => ({ source }));
}
