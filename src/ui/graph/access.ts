import type { Access, Grant, PolicyRule } from '../../core/graph/analyses/access.js';
import { formatTable } from '../table.js';
import { printable } from '../text.js';
import { theme } from '../theme.js';
import { formatId } from './branches.js';

export function formatAccess(access: Access): string {
  const text = access.of === 'subject' ? formatPermissions(access) : formatSubjects(access);
  return access.partial
    ? `${text}\n\n${theme.warning('Not all bindings were read, so there may be more.')}`
    : text;
}

/** A subject's own grants come before those that it has through a group. */
function formatPermissions({ id, grants }: Access): string {
  if (grants.length === 0) return `${formatId(id)} holds no role.`;
  const rank = ({ subjects }: Grant): number => (subjects.includes(id) ? 0 : 1);
  const sections = grants.toSorted((a, b) => rank(a) - rank(b)).map((grant) => formatGrant(id, grant));
  return [`${formatId(id)} may:`, ...sections].join('\n\n');
}

function formatSubjects({ id, grants }: Access): string {
  if (grants.length === 0) return `Nobody holds ${formatId(id)}.`;
  const rows = grants.flatMap((grant) => {
    const source = printable(
      grant.role === id ? grant.binding : `${grant.binding}, as part of ${grant.role}`,
    );
    return grant.subjects.map((subject) => [
      `  ${formatId(subject)}`,
      scopeOf(grant),
      theme.faint(`by ${source}`),
    ]);
  });
  return `${formatId(id)} is held by:\n${formatTable(rows)}`;
}

function scopeOf({ namespace }: Grant): string {
  return namespace === undefined ? 'everywhere' : `in ${printable(namespace)}`;
}

function formatGrant(id: string, grant: Grant): string {
  const { role, binding, subjects, rules } = grant;
  const member = subjects.includes(id) ? '' : ` to ${subjects.join(', ')}`;
  const heading = `${theme.strong(scopeOf(grant))}, as ${formatId(role)} ${theme.faint(printable(`by ${binding}${member}`))}`;
  if (!rules) return `${heading}\n  The role is not among the objects, so its rules are unknown.`;
  const rows = rules.map((rule) => [
    `  ${printable(rule.verbs?.join(', ') ?? '')}`,
    printable(describeResources(rule)),
  ]);
  return `${heading}\n${formatTable(rows)}`;
}

function describeResources({
  apiGroups = [],
  resources = [],
  resourceNames,
  nonResourceURLs = [],
}: PolicyRule): string {
  const groups = apiGroups.some(Boolean) ? ` (${apiGroups.map((group) => group || 'core').join(', ')})` : '';
  const named = resourceNames ? ` named ${resourceNames.join(', ')}` : '';
  return `${[...resources, ...nonResourceURLs].join(', ')}${groups}${named}`;
}
