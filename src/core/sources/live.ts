import { Coverage, describeGaps } from '../cluster/coverage.js';
import { kindsToList, type ListKindsOptions, listKinds, type Snapshot } from '../cluster/list-kinds.js';
import type { ClusterReader } from '../cluster/types.js';
import { type Problem, WorkError } from '../objects/errors.js';
import { nameOf, type SourcedObject } from '../objects/object.js';
import type { Scopes } from '../objects/scope.js';
import { didYouMean } from '../objects/suggest.js';

export interface LiveCluster {
  /** The kubeconfig context. */
  cluster: string;
  /** Secrets keep their keys, but not their values. */
  objects: SourcedObject[];
  coverage: Coverage;
  scopes: Scopes;
  /** One for all that could not be read, and one for each namespace asked for that does not exist. */
  warnings: Problem[];
  /** Where following the cluster takes up. */
  snapshot: Snapshot;
}

/** Reads what the user may see of a cluster, or of the given kinds and namespaces. */
export async function readLive(reader: ClusterReader, options: ListKindsOptions = {}): Promise<LiveCluster> {
  const discovery = await reader.discover({ signal: options.signal });
  const listed = await listKinds(reader, kindsToList(discovery, options), options);
  const lists = listed.flatMap((reading) => reading.lists);
  if (lists.length === 0 && !options.kinds) throw nothingReadable(reader, options);
  const snapshot = { discovery, listed };
  const origin = { cluster: reader.context };
  return {
    cluster: reader.context,
    objects: lists.flatMap(({ items }) => items.map((object) => ({ object, origin }))),
    coverage: new Coverage(snapshot),
    scopes: discovery.scopes(),
    warnings: [
      ...describeGaps(reader.context, snapshot, options),
      ...absentNamespaces(reader, snapshot, options),
    ],
    snapshot,
  };
}

/** Listing in a namespace that does not exist succeeds, so a mistyped one would seem to be in order. */
function absentNamespaces(
  reader: ClusterReader,
  { listed }: Snapshot,
  { namespaces = [], kinds }: ListKindsOptions,
): Problem[] {
  const listing = listed.find(({ resource }) => resource.group === '' && resource.kind === 'Namespace')
    ?.lists[0];
  // Whoever asks for certain kinds is preparing a change, which may well create the namespace.
  if (!listing || kinds) return [];
  const existing = listing.items.map(nameOf);
  return namespaces
    .filter((namespace) => !existing.includes(namespace))
    .map((namespace) => ({
      severity: 'warning',
      code: 'cluster/no-namespace',
      message: `Cluster "${reader.context}" has no namespace "${namespace}".`,
      next: didYouMean(namespace, existing),
    }));
}

function nothingReadable(
  reader: ClusterReader,
  { namespaces = [reader.namespace] }: ListKindsOptions,
): WorkError {
  const place = `cluster "${reader.context}", not even in namespace ${namespaces.join(', ')}`;
  return new WorkError(`You may not list anything in ${place}.`, {
    code: 'cluster/forbidden',
    next: 'Name a namespace that you may read with -n, or use another --context.',
  });
}
