import { mentionsOf } from '../mentions.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode, NamespaceAddress } from '../types.js';

/* An installer is an object, such as a HelmRelease, for which a controller applies further objects. */

/**
 * The installers that fill a namespace with objects that are not in the graph. There are none for a referrer
 * that is an installer or the source of one, since what it refers to must be there before anything is installed.
 */
export function unrenderedInstallers(
  graph: Graph,
  place: NamespaceAddress,
  referrer?: GraphNode,
): GraphNode[] {
  const { index } = graph;
  const installers = [...index.installersInto(place)].filter(({ id }) => !graph.rendered.has(id));
  if (installers.length === 0 || !referrer) return installers;
  const users = [referrer, ...index.referencesTo(referrer).map((each) => index.find(each.referrer))];
  return users.some((user) => user?.facts.installs) ? [] : installers;
}

/** Whether an installer could make an object with this name. For a selector, the name is its text. */
export function mayInstall(graph: Graph, installer: GraphNode, name: string | undefined): boolean {
  const releaseNames = installer.facts.installs?.names ?? [];
  if (releaseNames.length === 0 || name === undefined) return true;
  const parts = partsOf(name);
  const isNamedAfterRelease = releaseNames.flatMap(partsOf).some((part) => parts.includes(part));
  return isNamedAfterRelease || mentionsOf(graph, installer).has(name);
}

function partsOf(name: string): string[] {
  return name.match(/[a-z0-9]+/g) ?? [];
}
