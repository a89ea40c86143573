import { getOwn, listAt, textOf } from '../../objects/data.js';
import { nearest } from '../../objects/suggest.js';
import { containersOf } from '../containers.js';
import { isNamed, type NamedReference, POD, type Selection } from '../facts/types.js';
import { memoByRevision } from '../memo.js';
import { inputsOf, wordsIn } from '../mentions.js';
import { Multimap } from '../multimap.js';
import type { Graph } from '../store/graph.js';
import { labelsAs } from '../store/label-index.js';
import type { Address, GraphNode } from '../types.js';
import { hasWorkloads, isSharedNamespace, presenceOf } from './presence.js';
import { unseenSources } from './unseen.js';

/** Why a missing object may do no harm, as a sentence. The finding is then a warning. */
export function doubtAbout(graph: Graph, referrer: GraphNode, reference: NamedReference): string | undefined {
  const { target, rule } = reference;
  if (rule.type === 'BINDS_ROLE' || rule.type === 'BINDS_SUBJECT')
    return doubtAboutBinding(graph, referrer, reference);
  if (target.kind === 'Secret' || target.kind === 'ConfigMap') return doubtAboutCreation(graph, target);
  if (target.kind !== 'Service') return undefined;
  // A chart names most objects after its release, but an operator's Services are often an exception.
  const [unseen] = unseenSources(graph, { ...target, name: undefined }, referrer);
  return unseen && 'A chart that was not rendered may create it.';
}

/** Why a selector that matches nothing may do no harm. */
export function doubtAboutSelector(
  graph: Graph,
  referrer: GraphNode,
  selection: Selection,
): string | undefined {
  if (selection.kind !== POD || hasWorkloads(graph, referrer) || !isSharedNamespace(graph, referrer))
    return undefined;
  // A match in another namespace shows that the referrer itself is misplaced.
  const [elsewhere] = graph.index.matches({ ...selection, namespaces: undefined }, referrer.cluster);
  if (elsewhere) return undefined;
  return `The sources have no workload in ${referrer.namespace}, so the pods may come from elsewhere.`;
}

/**
 * An external object has no known labels, so it could match any selector. A selector that narrowly misses an
 * object of the sources is more likely a mistake, and gets this sentence. Any other cannot be judged.
 */
export function doubtAboutExternal(
  graph: Graph,
  referrer: GraphNode,
  selection: Selection,
): string | undefined {
  for (const node of graph.index.matches({ ...selection, labels: [] }, referrer.cluster)) {
    const labels = labelsAs(selection.kind, node);
    const isTypo = selection.labels.some(({ key, values }) =>
      nearest(textOf(getOwn(labels, key) ?? ''), values),
    );
    if (isTypo || node.name === referrer.name) return 'An external object may match it.';
  }
  return undefined;
}

/** Charts keep the bindings of parts that are switched off. Such a binding grants nothing and breaks nothing. */
function doubtAboutBinding(graph: Graph, binding: GraphNode, { rule }: NamedReference): string | undefined {
  const exists = (type: string): boolean => {
    const references = binding.facts.references.filter(isNamed).filter((each) => each.rule.type === type);
    return references.some(({ target }) => presenceOf(graph, target) !== 'missing');
  };
  const hasSubject = exists('BINDS_SUBJECT');
  if (rule.type === 'BINDS_SUBJECT' && hasSubject) return 'The binding still works for its other subjects.';
  return hasSubject || exists('BINDS_ROLE') ? undefined : 'The binding has no subject that needs it.';
}

function doubtAboutCreation(graph: Graph, target: Address): string | undefined {
  const creator = [...possibleCreators(graph, target).get(target.name)].find((node) => {
    return node.kind === 'Role' ? mayCreate(node, target) : !needs(node, target);
  });
  if (!creator) return undefined;
  const actor =
    creator.kind === 'Role' ? `A program with Role "${creator.name}"` : `${creator.kind} "${creator.name}"`;
  return `${actor} may create it at run time.`;
}

const creatorsByNamespace = memoByRevision<Multimap<GraphNode>>();

/** The Jobs, workloads with init containers and Roles beside a target, by the names that they mention. */
function possibleCreators(graph: Graph, { cluster, namespace }: Address): Multimap<GraphNode> {
  const key = `${cluster}:${namespace}`;
  const cached = creatorsByNamespace(graph).get(key);
  if (cached) return cached;
  const creators = new Multimap<GraphNode>();
  for (const kind of [POD, 'Role']) {
    for (const node of graph.index.matches({ kind, namespaces: [namespace], labels: [] }, cluster)) {
      const inputs = kind === POD ? setupInputs(graph, node) : resourceNamesOf(node);
      for (const word of wordsIn(inputs)) creators.add(word, node);
    }
  }
  creatorsByNamespace(graph).set(key, creators);
  return creators;
}

/** The settings of the containers that run to completion, including the scripts that a Job takes from ConfigMaps. */
function setupInputs(graph: Graph, workload: GraphNode): unknown[] {
  const isJob = workload.group === 'batch';
  const containers = containersOf(graph, workload).filter(
    ({ at }) => isJob || at.at(-2) === 'initContainers',
  );
  const inputs = containers.map(({ value }) => inputsOf(value));
  if (!isJob) return inputs;
  const configMaps = workload.facts.references
    .filter(isNamed)
    .filter(({ target }) => target.kind === 'ConfigMap');
  return [inputs, configMaps.map(({ target }) => graph.index.find(target)?.object.data)];
}

function resourceNamesOf(role: GraphNode): unknown[] {
  return listAt(role.object, ['rules']).map((rule) => listAt(rule, ['resourceNames']));
}

/** A pod cannot create an object that it needs in order to start. */
function needs(workload: GraphNode, { kind, name }: Address): boolean {
  return workload.facts.references.filter(isNamed).some(({ target, optional }) => {
    return !optional && target.kind === kind && target.name === name;
  });
}

function mayCreate(role: GraphNode, { kind }: Address): boolean {
  return listAt(role.object, ['rules']).some((rule) => {
    const allows = (field: string, value: string): boolean => {
      return listAt(rule, [field]).some((each) => each === value || each === '*');
    };
    return allows('verbs', 'create') && allows('resources', `${kind.toLowerCase()}s`);
  });
}
