import type { Finding, NotChecked } from '../../../core/checks/types.js';
import { kindAliases } from '../../../core/graph/address.js';
import { type Named, SearchIndex } from '../../../core/graph/analyses/search.js';
import { findUnused } from '../../../core/graph/analyses/unused.js';
import { byId } from '../../../core/graph/ids.js';
import type { Graph } from '../../../core/graph/store/graph.js';
import type { GraphNode } from '../../../core/graph/types.js';
import { repeatableCheck } from '../../../core/inspect/check-environments.js';
import type { OpenGraph } from '../../../core/inspect/open.js';
import { groupBy } from '../../../core/objects/collections.js';
import { buildOutline, type Missing, type Outline } from './outline.js';
import { Parents } from './parents.js';
import { inSlices } from './slices.js';

/** What takes a pass over the whole graph, worked out ahead so that no key press has to. */
export interface Catalog {
  readonly graph: Graph;
  /** The graph's revision when this catalog was begun. */
  readonly revision: number;
  readonly isLive: boolean;
  /** Sorted by id. */
  readonly nodes: readonly GraphNode[];
  /** Also of the objects that are missing. */
  readonly searchIndex: SearchIndex<Named>;
  readonly outline: Outline;
  /** Errors first. */
  readonly findings: readonly Finding[];
  readonly notChecked: readonly NotChecked[];
  readonly errors: number;
  readonly findingsByObject: ReadonlyMap<string, readonly Finding[]>;
  readonly unused: readonly GraphNode[];
  readonly edgeCounts: ReadonlyMap<string, number>;
}

/** The graph may change meanwhile, so whatever reads a catalog allows for objects that have gone. */
export async function buildCatalog(
  opened: OpenGraph,
  check = repeatableCheck(opened, true),
): Promise<Catalog> {
  const { graph, inputs, clusters } = opened;
  const { revision } = graph;
  const nodes = graph.nodes().sort(byId);
  const parents = new Parents(graph);
  const edgeCounts = new Map<string, number>();
  const searchIndex = new SearchIndex<Named>(kindAliases(graph));
  const unused: GraphNode[] = [];
  await inSlices(nodes, (batch) => {
    for (const edge of batch.flatMap(({ id }) => graph.outgoing(id))) {
      edgeCounts.set(edge.type, (edgeCounts.get(edge.type) ?? 0) + 1);
      parents.learn(edge);
    }
    for (const node of batch) searchIndex.add(node, node.object.metadata.labels);
    unused.push(...findUnused(graph, batch));
  });

  const checked = await check();
  const findings = checked.findings.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
  const missing = missingIn(graph, findings);
  for (const each of missing) searchIndex.add(each);

  const app = inputs.sources?.project.name;
  const title = clusters[0]?.reader.context ?? (app ? `${app} (sources)` : 'sources');
  return {
    graph,
    revision,
    isLive: clusters.length > 0,
    nodes,
    searchIndex,
    outline: await buildOutline({ title, nodes, parents, findings, missing }),
    findings,
    notChecked: checked.notChecked,
    errors: findings.filter(isError).length,
    findingsByObject: groupBy(findings, ({ holder }) => holder),
    unused,
    edgeCounts,
  };
}

export function isError({ severity }: Finding): boolean {
  return severity === 'error';
}

function missingIn(graph: Graph, findings: readonly Finding[]): Missing[] {
  const ids = new Set(
    findings.filter(({ code }) => code === 'graph/missing-object').map(({ target }) => target),
  );
  return [...ids].flatMap((id) => {
    const address = graph.addressAt(id);
    return address ? { ...address, id } : [];
  });
}
