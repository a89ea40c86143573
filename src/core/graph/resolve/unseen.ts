import { couldExplain, type Unseen } from '../../objects/unseen.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode, NamespaceAddress } from '../types.js';

/**
 * The parts of the sources that were not rendered and may put objects into a namespace. With no name given,
 * that is all of them.
 */
export function unseenSources(
  graph: Graph,
  target: Partial<NamespaceAddress> & { name?: string },
  referrer?: GraphNode,
): Unseen[] {
  const { cluster, namespace } = target;
  const installers = namespace === undefined ? [] : [...graph.index.installersInto({ cluster, namespace })];
  const unfollowed = installers.filter(({ isFollowed }) => !isFollowed).map(asUnseen);
  const candidates = [...graph.unseen, ...unfollowed].filter((unseen) => couldExplain(unseen, target));
  if (candidates.length === 0 || !referrer || !precedesInstallation(graph, referrer)) return candidates;
  // A chart cannot supply its own values or source, but a folder of manifests can supply them for it.
  const isChart = (referrer.facts.installs?.names.length ?? 0) > 0;
  return isChart ? candidates.filter(({ names }) => names === undefined) : [];
}

/** The unseen part that a HelmRelease or similar object represents, if nothing has tried to render it. */
function asUnseen({ kind, name, facts, locate }: GraphNode): Unseen {
  const names = facts.installs?.names ?? [];
  return {
    message: `${kind} "${name}" was not rendered.`,
    get at() {
      return locate();
    },
    names: names.length > 0 ? names : undefined,
  };
}

/** Whether a node is an installer or the source of one. What it refers to must exist before anything is installed. */
function precedesInstallation({ index }: Graph, node: GraphNode): boolean {
  const users = index.referencesTo(node).map(({ referrer }) => index.find(referrer));
  return [node, ...users].some((each) => each?.facts.installs);
}
