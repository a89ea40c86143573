import { listAt, stringAt, valueAt } from '../../objects/data.js';
import { matchesLabels, readSelector } from '../labels.js';
import { matchesPattern } from '../patterns.js';
import type { Place } from '../table/value.js';
import type { Address, GraphNode } from '../types.js';
import { ANY_KIND, type Selection, type Surroundings } from './types.js';

function textsAt(root: unknown, field: string): string[] {
  return listAt(root, [field]).filter((item) => typeof item === 'string');
}

/** An empty list of patterns sets no condition. */
function allows(patterns: readonly string[], text: string): boolean {
  return patterns.length === 0 || patterns.some((pattern) => matchesPattern(pattern, text));
}

function namespaceOf(node: GraphNode): string {
  return node.kind === 'Namespace' ? node.name : node.namespace;
}

function labelsAllow(filter: unknown, field: string, node: GraphNode, graph: Surroundings): boolean {
  if (!matchesLabels(readSelector(valueAt(filter, [field])), node.object.metadata.labels ?? {})) return false;
  const namespaces = readSelector(valueAt(filter, ['namespaceSelector']));
  return namespaceOf(node) === '' || matchesLabels(namespaces, graph.namespaceLabels(node));
}

/** One selection per kind that a policy names, so that only objects of those kinds are tried. */
function perKind(kinds: readonly string[], selection: Omit<Selection, 'kind'>): Selection[] {
  const isOpen = kinds.length === 0 || kinds.some((kind) => kind.includes('*'));
  return (isOpen ? [ANY_KIND] : [...new Set(kinds)]).map((kind) => ({ ...selection, kind }));
}

/** The objects that a Gatekeeper constraint's `spec.match` covers, with the violations of its last audit. */
export function gatekeeperSelections({ root: constraint }: Place): Selection[] {
  const match = valueAt(constraint, ['spec', 'match']);
  const entries = listAt(match, ['kinds']);
  const name = stringAt(match, ['name']) ?? '*';
  const scope = stringAt(match, ['scope']);

  function isOfKind({ group, kind }: GraphNode): boolean {
    if (entries.length === 0) return true;
    return entries.some(
      (each) => allows(textsAt(each, 'apiGroups'), group) && allows(textsAt(each, 'kinds'), kind),
    );
  }
  function isInNamespace(node: GraphNode): boolean {
    if (scope === (node.namespace === '' ? 'Namespaced' : 'Cluster')) return false;
    const namespace = namespaceOf(node);
    if (namespace === '') return true;
    const isExcluded = textsAt(match, 'excludedNamespaces').some((each) => matchesPattern(each, namespace));
    return !isExcluded && allows(textsAt(match, 'namespaces'), namespace);
  }

  const kinds = entries.flatMap((each) =>
    textsAt(each, 'kinds').length > 0 ? textsAt(each, 'kinds') : ANY_KIND,
  );
  return perKind(kinds, {
    labels: [],
    accepts: (node, graph) =>
      isOfKind(node) &&
      isInNamespace(node) &&
      matchesPattern(name, node.name) &&
      labelsAllow(match, 'labelSelector', node, graph),
    attributes(node) {
      const violation = listAt(constraint, ['status', 'violations']).find((each) => isAbout(each, node));
      if (!violation) return undefined;
      return { violated: 'true', violation_message: stringAt(violation, ['message']) ?? '' };
    },
  });
}

function isAbout(entry: unknown, node: GraphNode): boolean {
  return (['kind', 'namespace', 'name'] as const).every(
    (part) => (stringAt(entry, [part]) ?? '') === node[part],
  );
}

/** The objects that one rule of a Kyverno policy covers, with the result of their policy reports. */
export function kyvernoSelections({ value: rule }: Place, policy: Address): Selection[] {
  const match = valueAt(rule, ['match']);
  const filters = [match, ...listAt(match, ['any']), ...listAt(match, ['all'])];
  const kinds = filters.flatMap((filter) => textsAt(valueAt(filter, ['resources']), 'kinds'));
  return perKind(kinds.map(kyvernoKind), {
    namespaces: policy.namespace === '' ? undefined : [policy.namespace],
    labels: [],
    accepts: (node, graph) => covers(match, node, graph) && !covers(valueAt(rule, ['exclude']), node, graph),
    attributes: (node, graph) => reportedResult(policy, node, graph),
  });
}

/** Kyverno writes a kind as `[group/][version/]Kind[/subresource]`. */
function kyvernoKind(text: string): string {
  return text.split('/').findLast((part) => /^[A-Z]/.test(part)) ?? ANY_KIND;
}

function covers(block: unknown, node: GraphNode, graph: Surroundings): boolean {
  function passes(filter: unknown): boolean {
    const resources = valueAt(filter, ['resources']);
    if (!resources) return false;
    return (
      allows(textsAt(resources, 'kinds').map(kyvernoKind), node.kind) &&
      allows([...textsAt(resources, 'names'), stringAt(resources, ['name']) ?? []].flat(), node.name) &&
      allows(textsAt(resources, 'namespaces'), namespaceOf(node)) &&
      labelsAllow(resources, 'selector', node, graph)
    );
  }
  const all = listAt(block, ['all']);
  return all.length > 0 ? all.every(passes) : [block, ...listAt(block, ['any'])].some(passes);
}

const RESULTS_WORST_FIRST = ['fail', 'error', 'warn', 'pass', 'skip'];

function reportedResult(
  policy: Address,
  node: GraphNode,
  graph: Surroundings,
): { result: string } | undefined {
  const names = [policy.name, `${policy.namespace}/${policy.name}`];
  const results = [...graph.referencesTo(node)]
    .filter(({ rule }) => rule.type === 'REPORTS_ON')
    .flatMap(({ holder, field }) => {
      const all = listAt(graph.find(holder)?.object, ['results']);
      return field[0] === 'results' ? [all[Number(field[1])]] : all;
    })
    .filter((entry) => names.includes(stringAt(entry, ['policy']) ?? ''))
    .map((entry) => stringAt(entry, ['result']));
  const result = RESULTS_WORST_FIRST.find((each) => results.includes(each));
  return result === undefined ? undefined : { result };
}
