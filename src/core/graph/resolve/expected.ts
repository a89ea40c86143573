import { parseKind } from '../ids.js';
import { matchesPattern } from '../patterns.js';
import type { Graph } from '../store/graph.js';
import type { BuiltInRule } from '../table/rules.js';
import type { Address } from '../types.js';

/* Objects that exist although no source has them: those of every cluster, and those declared as external. */

/** A kind in a namespace, or in every namespace. */
export interface Collection extends Pick<Address, 'cluster' | 'group' | 'kind'> {
  readonly namespace?: string;
  /** The name that is looked for among them, or the values of a selector. */
  readonly name?: string;
}

export function isBuiltIn(graph: Graph, address: Address): boolean {
  return builtInAt(graph, address).length > 0;
}

/** The built-in objects that match an address, unless a cluster was read and does not have them. */
export function validBuiltInRules(graph: Graph, address: Address): BuiltInRule[] {
  return builtInAt(graph, address).filter((rule) => !isDisproved(graph, rule, address));
}

/** A pattern such as `system:*` would pass any misspelling, so it counts only where no cluster was read. */
function isDisproved(graph: Graph, { name: patterns }: BuiltInRule, address: Address): boolean {
  const { cluster, group = '', kind, namespace, name } = address;
  if (patterns.includes(name) || patterns.includes('*')) return false;
  return graph.coverage(cluster)?.covers(group, kind, namespace) ?? false;
}

function builtInAt(graph: Graph, address: Address): BuiltInRule[] {
  return builtInRulesFor(graph, address).filter(({ name }) =>
    name.some((each) => matchesPattern(each, address.name)),
  );
}

export function builtInRulesFor({ table }: Graph, collection: Collection): BuiltInRule[] {
  return table.builtInOf(collection.kind).filter((rule) => {
    const { group } = parseKind(rule.kind);
    const isInNamespace =
      collection.namespace === undefined || matchesPattern(rule.namespace ?? '*', collection.namespace);
    return group === (collection.group ?? group) && isInNamespace;
  });
}

export function isExternal(graph: Graph, address: Address): boolean {
  return graph.external.some(
    (pattern) => matchesCollection(pattern, address) && matchesPattern(pattern.name, address.name),
  );
}

/** The name patterns of the external objects in a collection. One in braces stands for the matches of a selector. */
export function externalNamesIn(graph: Graph, collection: Collection): string[] {
  return graph.external.filter((pattern) => matchesCollection(pattern, collection)).map(({ name }) => name);
}

function matchesCollection(pattern: Address, collection: Collection): boolean {
  return (['cluster', 'group', 'kind', 'namespace'] as const).every((part) => {
    const [expected, actual] = [pattern[part], collection[part]];
    return expected === undefined || actual === undefined || matchesPattern(expected, actual);
  });
}
