import { isMap, listAt, stringAt, textOf, valueAt } from '../../objects/data.js';
import { matchesPattern } from '../patterns.js';
import type { Place } from '../table/value.js';
import type { Address, GraphNode } from '../types.js';
import { allows, labelsAllow, namespaceOf, perKind, textsAt } from './policy-match.js';
import { ANY_KIND, type GraphLookup, POD, type Selection } from './types.js';

const CONTROLLERS_ANNOTATION = 'pod-policies.kyverno.io/autogen-controllers';
const POD_CONTROLLERS = [
  'CronJob',
  'DaemonSet',
  'Deployment',
  'Job',
  'ReplicaSet',
  'ReplicationController',
  'StatefulSet',
];

/** The objects that one rule of a Kyverno policy covers, with the result of their policy reports. */
export function kyvernoSelections({ value: rule, root }: Place, policy: Address): Selection[] {
  const [match, exclude] = [valueAt(rule, ['match']), valueAt(rule, ['exclude'])];
  const controllers = controllersCoveredBy(root);
  return perKind(resourceFilters(match).flatMap(kindsOf), {
    namespaces: policy.namespace === '' ? undefined : [policy.namespace],
    labels: [],
    accepts(node, graph) {
      // A selection of Pods also finds the workloads that have pods.
      const subject = controllers.includes(node.kind) ? { ...node, kind: POD } : node;
      return covers(match, subject, graph) && !covers(exclude, subject, graph);
    },
    attributes: (node, graph) => reportedResult(policy, node, graph),
  });
}

/** Kyverno repeats a policy for the controllers of pods, if the policy matches all Pods and no other kind. */
function controllersCoveredBy(policy: unknown): readonly string[] {
  const filters = listAt(policy, ['spec', 'rules']).flatMap((rule) => {
    return [...resourceFilters(valueAt(rule, ['match'])), ...resourceFilters(valueAt(rule, ['exclude']))];
  });
  const isAboutAllPods = filters.every((filter) => {
    const picksOut = ['name', 'names', 'selector', 'annotations'].some((field) => valueAt(filter, [field]));
    return !picksOut && kindsOf(filter).every((kind) => kind === POD);
  });
  if (!isAboutAllPods) return [];
  return stringAt(policy, ['metadata', 'annotations', CONTROLLERS_ANNOTATION])?.split(',') ?? POD_CONTROLLERS;
}

function resourceFilters(block: unknown): unknown[] {
  const filters = [block, ...listAt(block, ['any']), ...listAt(block, ['all'])];
  return filters.map((filter) => valueAt(filter, ['resources']));
}

/** Kyverno writes a kind as `[group/][version/]Kind[/subresource]`. */
function kindsOf(resources: unknown): string[] {
  return textsAt(resources, 'kinds').map(
    (text) => text.split('/').findLast((part) => /^[A-Z]/.test(part)) ?? ANY_KIND,
  );
}

function annotationsAllow(required: unknown, { object }: GraphNode): boolean {
  const annotations = Object.entries(object.metadata.annotations ?? {});
  return Object.entries(isMap(required) ? required : {}).every(([keys, values]) => {
    return annotations.some(
      ([key, value]) => matchesPattern(keys, key) && matchesPattern(textOf(values), textOf(value)),
    );
  });
}

function covers(block: unknown, node: GraphNode, graph: GraphLookup): boolean {
  function passes(filter: unknown): boolean {
    const resources = valueAt(filter, ['resources']);
    if (!resources) return false;
    const name = stringAt(resources, ['name']);
    const names = textsAt(resources, 'names').concat(name ?? []);
    return (
      allows(kindsOf(resources), node.kind) &&
      allows(names, node.name) &&
      allows(textsAt(resources, 'namespaces'), namespaceOf(node)) &&
      annotationsAllow(valueAt(resources, ['annotations']), node) &&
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
  graph: GraphLookup,
): { result: string } | undefined {
  const names = [policy.name, `${policy.namespace}/${policy.name}`];
  const results = [...graph.referencesTo(node)]
    .filter(({ rule }) => rule.type === 'REPORTS_ON')
    .flatMap(({ referrer, field }) => {
      const all = listAt(graph.find(referrer)?.object, ['results']);
      // A report is about one object, or each of its results names its own.
      return field[0] === 'results' ? [all[Number(field[1])]] : all;
    })
    .filter((entry) => names.includes(stringAt(entry, ['policy']) ?? ''))
    .map((entry) => stringAt(entry, ['result']));
  const result = RESULTS_WORST_FIRST.find((each) => results.includes(each));
  return result === undefined ? undefined : { result };
}
