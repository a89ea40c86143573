import { describeGaps } from '../../cluster/coverage.js';
import type { Discovery } from '../../cluster/discovery.js';
import { kindsToList, type ListKindsOptions, listKinds } from '../../cluster/list-kinds.js';
import type { ClusterReader } from '../../cluster/types.js';
import { describeAddress, isCrd, isNamespace } from '../../ledger/address.js';
import { type App, isOwnedBy } from '../../ledger/app.js';
import { LEDGER_LABEL } from '../../ledger/format.js';
import type { Problem } from '../../objects/errors.js';
import { idOf } from '../../objects/identity.js';
import { type KubeObject, nameOf } from '../../objects/object.js';
import { definedKind } from '../../objects/scope.js';
import { shortList } from '../../objects/wording.js';
import { isClusterDefault } from '../cluster-defaults.js';
import type { Removal } from '../types.js';

const OBJECTS_NAMED = 5;

/** Finds the objects of others that would go down with a Namespace or a CustomResourceDefinition. */
export async function foreignContents(
  cluster: ClusterReader,
  app: App,
  deleted: readonly Removal[],
): Promise<Problem[]> {
  const discovery = await cluster.discover();
  const problems: Problem[] = [];
  for (const removal of deleted) {
    const scope = contentsOf(removal);
    if (!scope) continue;
    const listed = await listKinds(cluster, resourcesIn(discovery, scope), scope);
    const objects = listed.flatMap(({ lists }) => lists.flatMap(({ items }) => items));
    const foreign = objects.filter((object) => isForeign(object, app) && !isClusterDefault(object, objects));
    problems.push(...describeGaps(cluster.context, { discovery, listed }, scope));
    if (foreign.length > 0) problems.push(wouldDestroy(removal, foreign));
  }
  return problems;
}

function contentsOf({ entry: { address }, live }: Removal): ListKindsOptions | undefined {
  if (isNamespace(address)) return { namespaces: [address.name] };
  return isCrd(address) ? { kinds: [definedKind(live)] } : undefined;
}

function resourcesIn(discovery: Discovery, scope: ListKindsOptions): Discovery['resources'] {
  return kindsToList(discovery, scope).filter(({ namespaced }) => namespaced || !scope.namespaces);
}

function isForeign(object: KubeObject, app: App): boolean {
  const { labels, namespace, ownerReferences = [], deletionTimestamp } = object.metadata;
  const isOurLedger = labels?.[LEDGER_LABEL] === app.name && namespace === app.namespace;
  const isOurs = isOwnedBy(object, app) || isOurLedger;
  const isDerived = ownerReferences.length > 0;
  return !isOurs && !isDerived && !deletionTimestamp;
}

function wouldDestroy({ entry }: Removal, foreign: readonly KubeObject[]): Problem {
  const ids = foreign.map((object) => {
    return idOf({ namespace: object.metadata.namespace ?? '', kind: object.kind, name: nameOf(object) });
  });
  const named = shortList(ids, OBJECTS_NAMED);
  return {
    severity: 'error',
    code: 'up/foreign-contents',
    message: `Deleting ${describeAddress(entry.address)} would also delete what this app does not own: ${named}.`,
    next: 'Move or delete those first, or leave out --delete-data.',
  };
}
