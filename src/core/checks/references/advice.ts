import type { Selection } from '../../graph/facts/types.js';
import { describeSelector, matchesLabels } from '../../graph/labels.js';
import type { Graph } from '../../graph/store/graph.js';
import { labelsAs } from '../../graph/store/label-index.js';
import type { Address, GraphNode } from '../../graph/types.js';
import { getOwn, textOf } from '../../objects/data.js';
import { didYouMean } from '../../objects/suggest.js';
import { shortList } from '../../objects/wording.js';

/** How many candidates one run may look at. Without a limit, the work would grow with faults times objects. */
const CANDIDATE_BUDGET = 300_000;
const MOST_LISTED = 8;
/** What makes a near miss: a requirement that is met, the referrer's name, a label with another value. */
const SCORE = { met: 4, name: 2, differing: 1 };

/** Says what to do about a fault, from what the graph has instead. */
export class Adviser {
  readonly #graph: Graph;
  #budget = CANDIDATE_BUDGET;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  forMissingObject(target: Address): string {
    const { index } = this.#graph;
    const otherGroup = index.find({ ...target, group: undefined });
    if (otherGroup) {
      return `There is one of ${otherGroup.object.apiVersion}, but this reference means another API group.`;
    }
    const near = didYouMean(target.name, this.#namesBeside(target));
    const namespaces = this.#withinBudget(index.namespaces(target.cluster));
    const elsewhere = namespaces.flatMap((namespace) => index.find({ ...target, namespace }) ?? []);
    const move = elsewhere.length > 0 ? moveAdvice(elsewhere, target.namespace) : undefined;
    const hints = [move, near].filter(Boolean).join(' ');
    return (
      hints || `Add it, or if something else creates it, declare that with --external ${index.idOf(target)}.`
    );
  }

  forMissingHost(target: Address): string {
    const { index } = this.#graph;
    const namespaces = this.#withinBudget(index.namespaces(target.cluster));
    const elsewhere = namespaces.find((namespace) => index.find({ ...target, namespace }));
    if (elsewhere === undefined) return this.forMissingObject(target);
    return `There is one in namespace ${elsewhere}, whose host name is ${target.name}.${elsewhere}.svc.`;
  }

  /** The names of that kind in that namespace, with those yet to be created, such as a Certificate's Secret. */
  #namesBeside({ cluster, group, kind, namespace }: Address): string[] {
    const nodes = this.#candidates({ kind, group, namespaces: [namespace], labels: [] }, cluster);
    const creations = this.#withinBudget(this.#graph.index.creationsIn({ cluster, namespace }));
    const addresses = [...nodes, ...creations.map(({ target }) => target)];
    return addresses
      .filter((address) => address.kind === kind)
      .map(({ name }) => name)
      .sort();
  }

  forUnknown({ cluster }: GraphNode): string {
    return this.#graph.coverage(cluster)
      ? 'Read more of the cluster: leave out -n, or use an account that may list it.'
      : 'Add the source that has it, or read it from the cluster with --live.';
  }

  forMissingPart(part: 'key' | 'port', needed: string, available: readonly (readonly string[])[]): string {
    if (available.every((list) => list.length === 0)) return `Add the ${part}: there are none.`;
    const names = [...new Set(available.flatMap((list) => this.#withinBudget(list)))];
    if (names.length === 0) return `Add the ${part}, or use another.`;
    const near = /^\d+$/.test(needed) ? undefined : didYouMean(needed, names);
    return near ?? `Add the ${part}, or use one of: ${listed(names)}.`;
  }

  forNoMatch(selection: Selection, referrer: GraphNode): string {
    if (selection.advice) return selection.advice;
    const [place] = selection.searchedAddresses?.(this.#graph.index) ?? [];
    if (place) return this.forMissingObject(place);
    if (selection.labels.length === 0) return 'Add it, or correct the name.';
    const [remote] = this.#candidates({ ...selection, namespaces: undefined }, referrer.cluster);
    if (remote) return `${remote.id} matches, but is in another namespace.`;
    const nearest = this.#nearestMiss(selection, referrer);
    if (nearest) return nearest;
    const pattern = `${selection.namespaces?.[0] ?? '*'}/${selection.kind}/{${describeSelector(selection.labels)}}`;
    return `Correct the selector, or if something else creates its matches, declare that with --external '${pattern}'.`;
  }

  /** Describes the candidate that meets most requirements. One that is named like the referrer wins a tie. */
  #nearestMiss(selection: Selection, referrer: GraphNode): string | undefined {
    let best: { score: number; advice: string } | undefined;
    for (const node of this.#candidates({ ...selection, labels: [] }, referrer.cluster)) {
      const labels = labelsAs(selection.kind, node);
      const unmet = selection.labels.filter((requirement) => !matchesLabels([requirement], labels));
      const differing = unmet.filter(({ key }) => getOwn(labels, key) !== undefined);
      const met = selection.labels.length - unmet.length;
      const isNamedAlike = node.name === referrer.name;
      const score = SCORE.met * met + SCORE.differing * differing.length + (isNamedAlike ? SCORE.name : 0);
      if (score <= (best?.score ?? 0)) continue;
      const has = differing.map(({ key }) => `${key}=${textOf(getOwn(labels, key))}`).join(',');
      const difference =
        differing.length === unmet.length ? `has ${has}` : `lacks ${describeSelector(unmet)}`;
      best = { score, advice: `The nearest is ${node.kind} "${node.name}", which ${difference}.` };
    }
    return best?.advice;
  }

  #candidates(selection: Selection, cluster: string | undefined): GraphNode[] {
    return this.#withinBudget(this.#graph.index.matches(selection, cluster));
  }

  /** The candidates, or none once the budget is used up. Pass a lazy iterable, or the budget would save no work. */
  #withinBudget<T>(candidates: Iterable<T>): T[] {
    if (this.#budget <= 0) return [];
    const all = [...candidates];
    this.#budget -= all.length + 1;
    return all;
  }
}

/** Helm charts often give only some of their objects a namespace, and count on the one of the release. */
function moveAdvice(elsewhere: readonly GraphNode[], namespace: string): string {
  const unplaced = elsewhere.find(({ object }) => !object.metadata.namespace);
  if (unplaced) {
    return `There is one that names no namespace, so it lands in ${unplaced.namespace}. Give it one, or pass -n ${namespace}.`;
  }
  return `There is one in namespace ${listed(elsewhere.map((node) => node.namespace))}, but it must be in ${namespace}.`;
}

function listed(names: readonly string[]): string {
  return shortList(names.toSorted(), MOST_LISTED);
}
