import type { Picture } from '../../core/graph/formats/picture.js';
import { count, printable } from '../text.js';
import { theme } from '../theme.js';
import { type Branch, formatBranches } from './branches.js';

/** The cluster level: what each namespace holds, and beneath it the namespaces that it refers to. */
export function formatNamespaces({ nodes, edges }: Picture): string {
  if (nodes.length === 0) return 'No objects.';
  const names = new Map(nodes.map(({ id, name }) => [id, printable(name)]));
  const branches = new Map<string, Branch>();
  for (const { id, name, contents = '' } of nodes) {
    const text = `${theme.strong(printable(name))} ${theme.faint(`(${printable(contents)})`)}`;
    branches.set(id, { text, children: [] });
  }
  for (const edge of edges) {
    const text = `${count(edge.count ?? 0, 'reference')} to ${theme.name(names.get(edge.to) ?? '')}`;
    branches.get(edge.from)?.children.push({ text, children: [] });
  }
  return Array.from(branches.values(), formatBranches).join('\n');
}
