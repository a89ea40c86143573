import type { Access, Grant, PolicyRule } from '../../core/graph/analyses/access.js';
import type { Cycle } from '../../core/graph/analyses/cycles.js';
import type { Affected } from '../../core/graph/analyses/impact.js';
import type { Orphan } from '../../core/graph/analyses/orphans.js';
import { pictureNode } from '../../core/graph/formats/picture.js';
import type { Graph } from '../../core/graph/store/graph.js';
import { describeOrigin, type Origin } from '../../core/objects/origin.js';
import { formatTable } from '../table.js';
import { count, printable } from '../text.js';
import { theme } from '../theme.js';
import { type Branch, formatBranches, formatNode } from './branches.js';

function name(id: string): string {
  return theme.name(printable(id));
}

/** Each object stands under the one by which it is hit. */
export function formatImpact(
  graph: Graph,
  start: string,
  affected: readonly Affected[],
  depth: number,
): string {
  const source = pictureNode(graph, start);
  const root: Branch = { text: formatNode(source, ''), children: [] };
  const branches = new Map([[start, root]]);
  for (const { id, path, via } of affected) {
    const branch = {
      text: `${formatNode(pictureNode(graph, id), source.place)} ${theme.faint(printable(via))}`,
      children: [],
    };
    branches.set(id, branch);
    (branches.get(path.at(-2) ?? start) ?? root).children.push(branch);
  }
  const limit = affected.some((each) => each.depth === depth)
    ? ` within ${count(depth, 'step')}; --depth goes further`
    : '';
  return `${formatBranches(root)}\n\n${affected.length === 0 ? 'No objects' : count(affected.length, 'object')} reached${limit}.`;
}

export function formatOrphans(orphans: readonly Orphan[]): string {
  if (orphans.length === 0) return 'No orphans.';
  const reasons = { standalone_pod: 'has no owner', orphan: 'nothing refers to it' };
  return formatTable(orphans.map(({ id, reason }) => [name(id), reasons[reason]]));
}

export function formatUnused(unused: readonly { id: string; at: Origin }[]): string {
  if (unused.length === 0) return 'Nothing is unused.';
  return formatTable(unused.map(({ id, at }) => [name(id), theme.faint(printable(describeOrigin(at)))]));
}

export function formatCycles(graph: Graph, cycles: readonly Cycle[]): string {
  if (cycles.length === 0) return 'No cycles.';
  const sections = cycles.map(({ members, category }) => {
    const inside = new Set(members);
    const edges = members.flatMap((id) => graph.outgoing(id)).filter(({ to }) => inside.has(to));
    const rows = edges.map(({ from, to, type }) => [
      `  ${name(from)}`,
      theme.faint(printable(type)),
      name(to),
    ]);
    const heading = `A cycle of ${members.length} objects${category === 'unknown' ? '' : ` (${category})`}`;
    return `${theme.strong(heading)}\n${formatTable(rows)}`;
  });
  return sections.join('\n\n');
}

export function formatAccess({ id, of, grants }: Access): string {
  if (grants.length === 0) return of === 'role' ? `Nobody holds ${name(id)}.` : `${name(id)} holds no role.`;
  if (of === 'subject')
    return [`${name(id)} may:`, ...grants.map((grant) => formatGrant(id, grant))].join('\n\n');
  const rows = grants.flatMap((grant) => {
    const source = printable(
      grant.role === id ? grant.binding : `${grant.binding}, as part of ${grant.role}`,
    );
    return grant.subjects.map((subject) => [
      `  ${name(subject)}`,
      scopeOf(grant),
      theme.faint(`by ${source}`),
    ]);
  });
  return `${name(id)} is held by:\n${formatTable(rows)}`;
}

function scopeOf({ namespace }: Grant): string {
  return namespace === undefined ? 'everywhere' : `in ${printable(namespace)}`;
}

function formatGrant(id: string, grant: Grant): string {
  const { role, binding, subjects, rules } = grant;
  const member = subjects.includes(id) ? '' : ` to ${subjects.join(', ')}`;
  const heading = `${theme.strong(scopeOf(grant))}, as ${name(role)} ${theme.faint(printable(`by ${binding}${member}`))}`;
  if (!rules) return `${heading}\n  The role is not among the objects; --live reads it from the cluster.`;
  const rows = rules.map((rule) => [
    `  ${printable(rule.verbs?.join(', ') ?? '')}`,
    printable(subjectMatter(rule)),
  ]);
  return `${heading}\n${formatTable(rows)}`;
}

function subjectMatter({
  apiGroups = [],
  resources = [],
  resourceNames,
  nonResourceURLs = [],
}: PolicyRule): string {
  const groups = apiGroups.some(Boolean) ? ` (${apiGroups.map((group) => group || 'core').join(', ')})` : '';
  const named = resourceNames ? ` named ${resourceNames.join(', ')}` : '';
  return `${[...resources, ...nonResourceURLs].join(', ')}${groups}${named}`;
}
