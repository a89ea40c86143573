import { type Cycle, edgesOfCycle } from '../../core/graph/analyses/cycles.js';
import type { Affected } from '../../core/graph/analyses/impact.js';
import type { Orphan } from '../../core/graph/analyses/orphans.js';
import { pictureNode } from '../../core/graph/formats/picture.js';
import { workloadBehind } from '../../core/graph/owners.js';
import type { Graph } from '../../core/graph/store/graph.js';
import { describeOrigin, type Origin } from '../../core/objects/origin.js';
import { formatTable } from '../table.js';
import { count, printable } from '../text.js';
import { theme } from '../theme.js';
import { type Branch, formatBranches, formatId, formatNode } from './branches.js';

/** Shows each object under the one through which it is affected. `isTruncated` means that there are deeper ones. */
export function formatImpact(
  graph: Graph,
  start: string,
  affected: readonly Affected[],
  isTruncated: boolean,
): string {
  const source = pictureNode(graph, start);
  const root: Branch = { text: formatNode(source, ''), children: [] };
  const entries = affected.map(({ id, via, path }) => {
    const text = `${formatNode(pictureNode(graph, id), source.place)} ${theme.faint(printable(via))}`;
    const branch: Branch = { text, children: [] };
    return [id, { branch, hitBy: path.at(-2) ?? start }] as const;
  });
  const hits = new Map(entries);
  for (const [id, { branch, hitBy }] of hits) {
    // A Pod that is affected in the same way as its workload is shown under the workload.
    const node = graph.node(id);
    const workload = node && hits.get(workloadBehind(graph, node).id);
    const parent = workload?.hitBy === hitBy && workload.branch !== branch ? workload : hits.get(hitBy);
    (parent?.branch ?? root).children.push(branch);
  }
  const reached = affected.length === 0 ? 'No objects' : count(affected.length, 'object');
  const limit = isTruncated
    ? ` within ${count(affected.at(-1)?.depth ?? 0, 'step')}; --depth goes further`
    : '';
  return `${formatBranches(root)}\n\n${reached} reached${limit}.`;
}

export function formatOrphans(orphans: readonly Orphan[]): string {
  if (orphans.length === 0) return 'No orphans.';
  const reasons = { standalone_pod: 'has no owner', orphan: 'nothing refers to it' };
  return formatTable(orphans.map(({ id, reason }) => [formatId(id), reasons[reason]]));
}

export function formatUnused(unused: readonly { id: string; at: Origin }[]): string {
  if (unused.length === 0) return 'Nothing is unused.';
  return formatTable(unused.map(({ id, at }) => [formatId(id), theme.faint(printable(describeOrigin(at)))]));
}

export function formatCycles(graph: Graph, cycles: readonly Cycle[]): string {
  if (cycles.length === 0) return 'No cycles.';
  const sections = cycles.map((cycle) => {
    const { members, category } = cycle;
    const edges = edgesOfCycle(graph, cycle);
    const rows = edges.map(({ from, to, type }) => [
      `  ${formatId(from)}`,
      theme.faint(printable(type)),
      formatId(to),
    ]);
    const heading = `A cycle of ${members.length} objects${category === 'unknown' ? '' : ` (${category})`}`;
    return `${theme.strong(heading)}\n${formatTable(rows)}`;
  });
  return sections.join('\n\n');
}
