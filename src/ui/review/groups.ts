import { parseId } from '../../core/graph/ids.js';
import { groupBy } from '../../core/objects/collections.js';
import { stringifyJson } from '../../core/objects/json.js';
import { shortList } from '../../core/objects/wording.js';
import type { Report, Scoped } from '../../core/review/report.js';
import type { Change, Restart } from '../../core/review/types.js';

/** Items that say the same thing, so that only the first is shown. */
export interface Group<T> {
  first: T;
  all: T[];
  /** Empty where there is only one environment. */
  environments: string[];
}

type Grouped<Field extends keyof Report> = Report[Field] extends (infer T)[] ? Group<T>[] : never;

export type Groups = {
  [Field in 'findings' | 'fixed' | 'dangers' | 'restarts' | 'changes' | 'notChecked']: Grouped<Field>;
};

/** Puts together what is the same in several environments, even if their namespaces differ. */
export function groupsOf(report: Report): Groups {
  const findings = report.findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return {
    findings: group(findings, ({ message, holder, at }) => [withoutNamespace(message, holder), at]),
    fixed: group(report.fixed, ({ message, holder }) => withoutNamespace(message, holder)),
    dangers: group(report.dangers, ({ message, id }) => withoutNamespace(message, id)),
    restarts: group(report.restarts, ({ id, reasons, downtime }) => {
      return withoutNamespace(stringifyJson([id, reasons, downtime]), id);
    }),
    changes: group(report.changes, changeKey),
    notChecked: group(report.notChecked, ({ message }) => message),
  };
}

function group<T extends Scoped<object>>(items: readonly T[], keyOf: (item: T) => unknown): Group<T>[] {
  return [...groupBy(items, (item) => stringifyJson(keyOf(item))).values()].flatMap((all) => {
    const [first] = all;
    const environments = [...new Set(all.flatMap(({ environment }) => environment ?? []))];
    return first ? [{ first, all, environments }] : [];
  });
}

/**
 * A new object counts as one change in all environments, even if it differs among them. Updates are grouped only if
 * they are equal.
 */
function changeKey({ id, action, at, fields }: Change): unknown {
  const { kind, name } = parseId(id) ?? {};
  if (action !== 'update') return [action, kind, name, at.file];
  return [kind, fields.map(({ path, keyedPath = path, before, after }) => [keyedPath, before, after])];
}

function withoutNamespace(text: string, id: string): string {
  const namespace = parseId(id)?.namespace;
  return namespace ? text.replaceAll(`${namespace}/`, '/').replaceAll(`"${namespace}"`, '') : text;
}

export function idsOf({ all }: Group<{ id: string }>): string[] {
  return acrossNamespaces(all.map(({ id }) => id));
}

export function dependentsOf({ all }: Group<Restart>): string[] {
  return acrossNamespaces(all.flatMap(({ dependents }) => dependents));
}

/** An object that is in several namespaces is named once, with `*` for the namespace. */
function acrossNamespaces(ids: readonly string[]): string[] {
  const byName = groupBy(new Set(ids), (id) => id.slice(id.indexOf('/')));
  return [...byName].flatMap(([name, alike]) => (alike.length > 1 ? `*${name}` : alike));
}

/** Shortens names that share a folder, as a shell would: `overlays/{dev,prod}`. */
export function withBraces(names: readonly string[]): string[] {
  const byFolder = groupBy(names, (name) => name.slice(0, name.lastIndexOf('/') + 1));
  return [...byFolder].flatMap(([folder, alike]) => {
    if (folder === '' || alike.length === 1) return alike;
    return `${folder}{${shortList(
      alike.map((name) => name.slice(folder.length)),
      6,
    )}}`;
  });
}
