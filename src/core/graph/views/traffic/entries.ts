import { listAt, stringAt, textOf, valueAt } from '../../../objects/data.js';
import type { FieldPath } from '../../../objects/origin.js';
import { isNamed, type NamedReference } from '../../facts/types.js';
import { routesOf } from '../../network/routes.js';
import type { Graph } from '../../store/graph.js';
import type { GraphNode } from '../../types.js';
import type { Hop } from './types.js';

const ENTRY_EDGES = new Set(['ROUTES_TO', 'MIRRORS_TO', 'CALLS']);
/** The rest of a rule is left out, since a header that it asks for may be a key. */
const TRAEFIK_HOSTS_AND_PATHS = /\b(Host|Path)\w*\([^()]*\)/g;

/** A way to a Service from a sender that is no workload: through a route, or from the API server. */
export interface Entry {
  request?: string;
  /** The objects that the request passes before the Service. */
  hops: Hop[];
  /** The port of the Service. */
  port?: string;
}

export function entriesTo(graph: Graph, service: GraphNode): Entry[] {
  const senders = graph.incoming(service.id).filter(({ type }) => ENTRY_EDGES.has(type));
  return senders.flatMap(({ from }) => {
    const sender = graph.node(from);
    if (!sender) return [];
    const gateways = graph.outgoing(from).filter(({ type }) => type === 'ATTACHED_TO');
    const ways =
      gateways.length > 0 ? gateways.map(({ to }) => [{ id: to }, { id: from }]) : [[{ id: from }]];
    return requestsOf(graph, sender, service).flatMap((entry) => ways.map((hops) => ({ ...entry, hops })));
  });
}

function requestsOf(graph: Graph, sender: GraphNode, service: GraphNode): Omit<Entry, 'hops'>[] {
  const routes = routesOf(sender);
  const routed = routes.flatMap(({ host, path, backends }) => {
    return backends
      .filter(({ name, namespace }) => name === service.name && namespace === service.namespace)
      .map(({ port }) => ({ request: host === '*' ? `${path} on any host` : host + path, port }));
  });
  const isRouted = ({ field }: NamedReference): boolean =>
    routes.some((route) => route.field.every((step, index) => step === field[index]));
  const others = sender.facts.references
    .filter(isNamed)
    .filter((each) => ENTRY_EDGES.has(each.rule.type) && graph.index.find(each.target) === service)
    .filter((each) => routed.length === 0 || !isRouted(each))
    .map(({ field, ports: [port] }) => ({ request: requestAt(sender, field), port: port?.value }));
  return [...routed, ...others];
}

/** What selects a backend in the kinds whose routes the checks do not read. */
function requestAt({ kind, object }: GraphNode, field: FieldPath): string | undefined {
  if (kind === 'APIService') {
    return ['/apis', ...['group', 'version'].map((part) => stringAt(object, ['spec', part]))].join('/');
  }
  if (field.includes('defaultBackend')) return 'what no rule matches';
  if (field[0] === 'webhooks')
    return stringAt(object, [...field.slice(0, 2), 'clientConfig', 'service', 'path']);
  // Traefik has its hosts and paths in one expression. Istio has a list of matches.
  const match = valueAt(object, [...field.slice(0, 3), 'match']);
  if (typeof match === 'string') return match.match(TRAEFIK_HOSTS_AND_PATHS)?.join(' ');
  const paths = listAt(match, []).flatMap((each) => {
    return ['prefix', 'exact', 'regex'].flatMap((type) => stringAt(each, ['uri', type]) ?? []);
  });
  const hosts = ['hosts', 'hostnames'].flatMap((name) => listAt(object, ['spec', name]).map(textOf));
  return hosts.map((host) => host + paths.join('|')).join(', ') || undefined;
}
