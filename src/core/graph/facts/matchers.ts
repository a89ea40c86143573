import { isMap, listAt, stringAt, textOf, valueAt } from '../../objects/data.js';
import { groupOf } from '../../objects/object.js';
import type { Scopes } from '../../objects/scope.js';
import { describeSelector, matchesLabels, NAMESPACE_NAME_LABEL, readSelector } from '../labels.js';
import type { ReferenceRule } from '../table/rules.js';
import type { Place } from '../table/value.js';
import type { Address, GraphNode } from '../types.js';
import { gatekeeperSelections } from './gatekeeper.js';
import { kyvernoSelections } from './kyverno.js';
import { templateLabels } from './pods.js';
import { serviceOfHost } from './targets.js';
import { ANY_KIND, type GraphLookup, POD, type Selection } from './types.js';

type Matcher = (place: Place, referrer: Address, scopes: Scopes) => Selection[];

const ISTIO_ROOT_NAMESPACE = 'istio-system';
const ANY_HOST = '*';
const ARGO_NAMESPACE = 'argocd';

/** Ways of choosing targets that a path and a label selector cannot express. Rules call them by name. */
export const MATCHERS: Readonly<Record<NonNullable<ReferenceRule['matcher']>, Matcher>> = {
  'own-template': ownTemplate,
  'network-peer': networkPeer,
  gatekeeper: gatekeeperSelections,
  kyverno: kyvernoSelections,
  'istio-subset': istioSubset,
  'istio-credential': istioCredential,
  'argo-project': argoProject,
  'policy-parameter': policyParameter,
};

/** The name by which a matcher looks a node up: a DestinationRule's Service, or any other node's own name. */
export function indexName({ kind, name, object }: GraphNode): string {
  if (kind !== 'DestinationRule') return name;
  const host = stringAt(object, ['spec', 'host']) ?? '';
  return host.startsWith('*') ? ANY_HOST : (serviceOfHost(host)?.name ?? '');
}

/** The API server refuses a workload whose selector misses its own pods. A selector that fits gives no edge. */
function ownTemplate({ value: selector, root }: Place): Selection[] {
  const template = valueAt(root, ['spec', 'template']);
  const labels = readSelector(selector);
  if (!isMap(template) || matchesLabels(labels, templateLabels(template))) return [];
  const description = `${describeSelector(labels)} in its own template`;
  const advice = 'Make spec.selector agree with spec.template.metadata.labels.';
  return [{ kind: POD, namespaces: [], labels, description, advice }];
}

function networkPeer({ value: peer, root, at }: Place, referrer: Address): Selection[] {
  // With no policyTypes, the API server turns on each direction that has rules.
  const directions = listAt(root, ['spec', 'policyTypes']).map((type) => textOf(type).toLowerCase());
  const [, direction] = at;
  const isEnforced = directions.length === 0 || directions.includes(String(direction));
  if (!isMap(peer) || !isEnforced) return [];
  const labels = readSelector(peer.podSelector);
  if (!peer.namespaceSelector) {
    return peer.podSelector ? [{ kind: POD, namespaces: [referrer.namespace], labels }] : [];
  }
  const namespaceLabels = readSelector(peer.namespaceSelector);
  const named = namespaceLabels.find(
    ({ key, operator }) => key === NAMESPACE_NAME_LABEL && operator === 'In',
  );
  if (peer.podSelector) return [{ kind: POD, labels, namespaceLabels, expectedIn: named?.values }];
  return [{ kind: 'Namespace', group: '', labels: namespaceLabels }];
}

/** Istio looks for a subset's DestinationRule beside the client, beside the Service and in its root. */
function istioSubset({ value: destination }: Place, referrer: Address): Selection[] {
  const service = serviceOfHost(stringAt(destination, ['host']) ?? '');
  const subset = stringAt(destination, ['subset']);
  if (!service || !subset) return [];
  const home = service.namespace ?? referrer.namespace;
  const selection: Selection = {
    kind: 'DestinationRule',
    group: 'networking.istio.io',
    namespaces: [...new Set([referrer.namespace, home, ISTIO_ROOT_NAMESPACE])],
    expectedIn: [referrer.namespace, home],
    labels: [],
    indexNames: [...new Set([service.name, ANY_HOST])],
    description: `the subset "${subset}" of ${service.name}`,
    accepts({ object, namespace }) {
      const hasSubset = listAt(object, ['spec', 'subsets']).some(
        (each) => stringAt(each, ['name']) === subset,
      );
      const host = stringAt(object, ['spec', 'host']) ?? '';
      const configured = serviceOfHost(host);
      const isForService = configured?.name === service.name && (configured.namespace ?? namespace) === home;
      return hasSubset && (isForService || host.startsWith('*'));
    },
  };
  return [selection];
}

/** A gateway's pods read the Secret, so it is in their namespace rather than the Gateway's. */
function istioCredential({ value: name, root }: Place, { cluster }: Address): Selection[] {
  if (typeof name !== 'string') return [];
  const labels = readSelector(valueAt(root, ['spec', 'selector']));
  const selection: Selection = {
    kind: 'Secret',
    group: '',
    labels: [],
    indexNames: [name],
    description: `the name "${name}" beside the gateway's pods`,
    searchedAddresses(graph) {
      const namespaces = Array.from(graph.matches({ kind: POD, labels }, cluster), (pods) => pods.namespace);
      return [...new Set(namespaces)].map((namespace) => ({
        cluster,
        group: '',
        kind: 'Secret',
        namespace,
        name,
      }));
    },
    accepts(secret, graph) {
      if (secret.name !== name) return false;
      const [pods] = graph.matches({ kind: POD, namespaces: [secret.namespace], labels }, secret.cluster);
      return pods !== undefined;
    },
  };
  return [selection];
}

/** Projects lie where Argo CD runs, which need not be beside the Application. */
function argoProject({ value: name }: Place, { cluster, namespace: own }: Address): Selection[] {
  if (typeof name !== 'string') return [];
  const project = { group: 'argoproj.io', kind: 'AppProject' };
  const namespaces = [own, ARGO_NAMESPACE];
  const selection: Selection = {
    ...project,
    namespaces,
    labels: [],
    indexNames: [name],
    description: `the name "${name}"`,
    searchedAddresses: () => namespaces.map((namespace) => ({ ...project, cluster, namespace, name })),
    accepts: (node) => node.name === name,
  };
  return [selection];
}

/** A binding names its parameter, and its policy says what kind of object that is. */
function policyParameter({ value: parameter, root }: Place, binding: Address, scopes: Scopes): Selection[] {
  const name = stringAt(parameter, ['name']) ?? '';
  const policyName = stringAt(root, ['spec', 'policyName']) ?? '';
  if (name === '') return [];
  const namespace = stringAt(parameter, ['namespace']);

  function addresses(graph: GraphLookup): Address[] {
    const policy = graph.find({ ...binding, kind: binding.kind.replace(/Binding$/, ''), name: policyName });
    const kind = stringAt(policy?.object, ['spec', 'paramKind', 'kind']);
    const group = groupOf(stringAt(policy?.object, ['spec', 'paramKind', 'apiVersion']) ?? '');
    if (kind === undefined) return [];
    const address = { cluster: binding.cluster, group, kind, namespace: namespace ?? '', name };
    // With no namespace, a namespaced parameter is looked for beside each request.
    return namespace !== undefined || scopes.isClusterScoped(group, kind) ? [address] : [];
  }
  const selection: Selection = {
    kind: ANY_KIND,
    namespaces: [namespace ?? ''],
    labels: [],
    indexNames: [name],
    description: `the name "${name}" as its parameter`,
    searchedAddresses: addresses,
    accepts: (node, graph) => node.name === name && addresses(graph).some(({ kind }) => kind === node.kind),
  };
  return [selection];
}
