import type { Address } from '../ledger/address.js';
import { type App, describeApp, isOwnedBy, NO_OWNER_LABELS, ownerLabels } from '../ledger/app.js';
import type { KubeObject } from '../objects/object.js';
import type { ObjectAccess } from './conditional-write.js';

/** Lists every app that shares an object, its owner too, as `namespace/name,namespace/name`. */
export const SHARED_BY = 'app.oam.dev/shared-by';

function sharersOf(object: KubeObject): App[] {
  const sharers = object.metadata.annotations?.[SHARED_BY]?.split(',') ?? [];
  return sharers.flatMap((sharer) => {
    const [namespace, name] = sharer.split('/');
    return namespace && name ? [{ namespace, name }] : [];
  });
}

export function isSharedBy(object: KubeObject, app: App): boolean {
  return sharersOf(object).some((sharer) => describeApp(sharer) === describeApp(app));
}

export function otherSharers(object: KubeObject, app: App): App[] {
  return sharersOf(object).filter((sharer) => describeApp(sharer) !== describeApp(app));
}

/** The list is patched rather than applied, so that the owner's next apply leaves it as it is. */
export function join(
  cluster: ObjectAccess,
  address: Address,
  live: KubeObject,
  app: App,
): Promise<KubeObject> {
  const annotations = { [SHARED_BY]: [...otherSharers(live, app), app].map(describeApp).join(',') };
  return cluster.patch(address, {
    metadata: { resourceVersion: live.metadata.resourceVersion, annotations },
  });
}

/** Lets go of an object without deleting it. If the app owned it, the next sharer now does, or nobody. */
export function leave(
  cluster: ObjectAccess,
  address: Address,
  live: KubeObject,
  app: App,
): Promise<KubeObject> {
  const others = otherSharers(live, app);
  const heirLabels = others[0] ? ownerLabels(others[0]) : NO_OWNER_LABELS;
  const metadata = {
    resourceVersion: live.metadata.resourceVersion,
    labels: isOwnedBy(live, app) ? heirLabels : undefined,
    annotations: { [SHARED_BY]: others.map(describeApp).join(',') || null },
  };
  return cluster.patch(address, { metadata });
}
