import { Coverage, describeGaps } from '../../cluster/coverage.js';
import type { ApiResource } from '../../cluster/discovery.js';
import { type ListedKind, listKinds } from '../../cluster/list-kinds.js';
import type { ClusterReader } from '../../cluster/types.js';
import type { Read } from '../../graph/reads.js';
import type { Graph } from '../../graph/store/graph.js';
import { groupBy } from '../../objects/collections.js';
import { concurrently } from '../../objects/concurrency.js';
import type { Problem } from '../../objects/errors.js';

/**
 * Fills the graph with just these lists, and gives a warning for what could not be read. A user who may not
 * list a kind across namespaces gets it from `ownNamespaces`.
 */
export async function readIntoGraph(
  graph: Graph,
  cluster: ClusterReader,
  reads: readonly Read[],
  ownNamespaces: readonly string[],
): Promise<Problem[]> {
  const discovery = await cluster.discover();
  const byKind = groupBy(reads, ({ group, kind }) => discovery.preferred(group, kind));
  const found = await concurrently(byKind, async ([resource, ofKind]) => {
    if (!resource?.verbs.includes('list')) return [];
    const namespaces = ofKind.map(({ namespace }) => namespace ?? '');
    if (!namespaces.includes('')) return [await listKind(cluster, resource, namespaces)];
    const everywhere = await listKind(cluster, resource, ['']);
    if (everywhere.gap !== 'forbidden' || !resource.namespaced) return [everywhere];
    const nearby = [...ownNamespaces, ...namespaces.filter((namespace) => namespace !== '')];
    return [{ ...(await listKind(cluster, resource, nearby)), gap: everywhere.gap }];
  });
  const listed = found.flat();

  const origin = { cluster: cluster.context };
  for (const { items } of listed.flatMap(({ lists }) => lists)) {
    for (const object of items) graph.upsert({ object, origin }, { live: true });
  }
  graph.setCoverage(new Coverage({ discovery, listed }));
  return describeGaps(cluster.context, { discovery, listed }, { kinds: reads });
}

async function listKind(
  cluster: ClusterReader,
  resource: ApiResource,
  namespaces: string[],
): Promise<ListedKind> {
  const [reading] = await listKinds(cluster, [resource], { namespaces });
  return reading as ListedKind;
}
