import { stringAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import {
  type Address,
  addressKey,
  holdsData,
  isDefinition,
  isNamespace,
  namespaceAddress,
} from '../address.js';
import { type App, isOwnedBy } from '../app.js';
import type { Entry } from '../ledger/format.js';
import { readObjects } from '../live.js';
import type { Session } from '../session.js';
import { isSharedBy, otherSharers } from '../sharing.js';
import type { Consent, Removal } from './types.js';

export interface RemovalOptions {
  session: Session;
  consent: Consent;
  /** The app's objects that remain. Absent when the whole app goes. */
  staying?: readonly Address[];
}

/** Decides what becomes of the entries that are no longer wanted. */
export async function planRemovals(entries: readonly Entry[], options: RemovalOptions): Promise<Removal[]> {
  const { session, staying } = options;
  const live = await readObjects(
    session.clusters,
    entries.map(({ address }) => address),
  );
  const removals = entries.map((entry) => planRemoval(entry, live.get(addressKey(entry.address)), options));
  const spared = removals.filter(({ fate }) => fate === 'keep' || fate === 'release');
  const remaining = [...(staying ?? []), ...spared.map(({ entry }) => entry.address)];
  const ledgerNamespace = staying && addressKey(namespaceAddress(session.app.namespace));
  return removals.map((removal) => {
    const { address } = removal.entry;
    if (removal.fate !== 'delete' || !holdsData(address)) return removal;
    const isInUse =
      addressKey(address) === ledgerNamespace || remaining.some((other) => holds(removal, other));
    return isInUse ? { ...removal, fate: 'keep', note: 'objects that stay would go with it' } : removal;
  });
}

function planRemoval(entry: Entry, live: KubeObject | undefined, options: RemovalOptions): Removal {
  const { session, consent, staying } = options;
  if (!live) return { entry, fate: 'forget' };
  const removal = { entry, live };
  if (!isStillOurs(entry, live, session.app)) {
    if (isSharedBy(live, session.app)) return { ...removal, fate: 'release', note: 'another app owns it' };
    return { ...removal, fate: 'forget', note: 'it is no longer the object that this app made' };
  }
  const lifetime = entry.handling?.lifetime ?? 'revision';
  if (staying && lifetime !== 'revision') return { ...removal, fate: 'keep', note: 'a policy keeps it' };
  if (lifetime === 'forever') return { ...removal, fate: 'release', note: 'a policy keeps it' };
  if (otherSharers(live, session.app).length > 0)
    return { ...removal, fate: 'release', note: 'other apps share it' };
  if (holdsData(entry.address) && !consent.deleteData) {
    return { ...removal, fate: 'keep', note: 'only --delete-data deletes it' };
  }
  return { ...removal, fate: 'delete' };
}

/** An entry has no UID if its run was killed between creating the object and recording that. */
function isStillOurs({ uid }: Entry, live: KubeObject, app: App): boolean {
  return isOwnedBy(live, app) && (uid === undefined || uid === live.metadata.uid);
}

/** Whether deleting a Namespace or a CustomResourceDefinition would take the other object with it. */
function holds({ entry: { address }, live }: Removal, other: Address): boolean {
  if (address.cluster !== other.cluster) return false;
  if (isNamespace(address)) return other.namespace === address.name;
  const definesKind = stringAt(live, ['spec', 'names', 'kind']) === other.kind;
  return isDefinition(address) && definesKind && stringAt(live, ['spec', 'group']) === other.group;
}
