import { parseId } from '../../core/graph/ids.js';
import { groupBy } from '../../core/objects/collections.js';
import { stringifyJson } from '../../core/objects/json.js';
import type { Report, Scoped } from '../../core/review/report.js';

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
    restarts: group(report.restarts, (restart) => {
      return withoutNamespace(stringifyJson({ ...restart, environment: undefined }), restart.id);
    }),
    changes: group(report.changes, ({ id, action, fields }) => {
      const { kind, name } = parseId(id) ?? {};
      const values = fields.map(({ path, keyedPath = path, before, after }) => [keyedPath, before, after]);
      return [action, kind, action === 'update' ? undefined : name, values];
    }),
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

function withoutNamespace(text: string, id: string): string {
  const namespace = parseId(id)?.namespace;
  return namespace ? text.replaceAll(`${namespace}/`, '/').replaceAll(`"${namespace}"`, '') : text;
}

export function idsOf({ all }: Group<{ id: string }>): string[] {
  return [...new Set(all.map(({ id }) => id))];
}
