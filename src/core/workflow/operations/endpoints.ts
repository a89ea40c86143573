import { hasReason } from '../../cluster/errors.js';
import type { ClusterReader, ObjectType } from '../../cluster/types.js';
import { allSteps } from '../../oam/application/workflow.js';
import { placementsOf } from '../../oam/policies/placements.js';
import { concurrently } from '../../objects/concurrency.js';
import { listAt, stringAt, valueAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import { HOME_CLUSTER } from '../../objects/resource.js';
import type { StepContext } from '../action.js';
import type { Operation } from './operation.js';

const SERVICE = { apiVersion: 'v1', kind: 'Service' };
const INGRESS = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' };
const NODE = { apiVersion: 'v1', kind: 'Node' };
const COMPONENT_LABEL = 'app.oam.dev/component';

interface App {
  name: string;
  namespace: string;
}

interface Endpoint {
  host: string;
  port: unknown;
  portName: string;
  protocol: string;
  /** It can be reached only from inside the cluster. */
  inner: boolean;
  appProtocol?: string;
  path?: string;
}

/** The addresses of an app's Services and Ingresses. */
export const collectEndpoints: Operation = {
  read(args, context) {
    const written = args.get('app');
    const app = {
      name: written.get('name').requiredText(),
      namespace: written.get('namespace').requiredText(),
    };
    const components = written.get('filter').get('components').texts();
    const isWanted = ({ metadata }: KubeObject): boolean =>
      components.length === 0 || components.includes(metadata.labels?.[COMPONENT_LABEL] ?? '');
    return {
      isOpenEnded: true,
      async perform(run) {
        const found = await concurrently(clustersOf(app, context), async (cluster) => {
          const reader = await run.cluster(cluster);
          const objects = [
            ...(await objectsOf(app, SERVICE, reader)),
            ...(await objectsOf(app, INGRESS, reader)),
          ];
          return concurrently(objects.filter(isWanted), async (object) => {
            const { kind, metadata } = object;
            const endpoints = kind === 'Ingress' ? ofIngress(object) : await ofService(object, reader);
            const ref = { kind, name: metadata.name, namespace: metadata.namespace };
            const component = metadata.labels?.[COMPONENT_LABEL] ?? '';
            return endpoints.map((endpoint) => ({ endpoint, ref, cluster, component }));
          });
        });
        return { list: found.flat(2) };
      },
    };
  },
};

/** Where another app is placed is not known, so only the home cluster is searched for it. */
function clustersOf({ name, namespace }: App, { oamApp: { application }, clusters }: StepContext): string[] {
  const isThisApp = name === application.name && namespace === application.namespace;
  const steps = isThisApp ? allSteps(application.workflow) : [];
  const placements = steps.flatMap((step) => placementsOf(step, application, clusters.select, []));
  return [...new Set([...placements.map(({ cluster }) => clusters.resolve(cluster)), HOME_CLUSTER])];
}

/** In every namespace, since a policy may have placed them anywhere, or else in the app's own. */
async function objectsOf(
  { name, namespace }: App,
  type: ObjectType,
  cluster: ClusterReader,
): Promise<KubeObject[]> {
  const labelSelector = `app.oam.dev/name=${name},app.oam.dev/namespace=${namespace}`;
  try {
    return (await cluster.list(type, { labelSelector })).items;
  } catch (error) {
    if (!hasReason(error, 'Forbidden')) throw error;
    return (await cluster.list(type, { labelSelector, namespace })).items;
  }
}

async function ofService(service: KubeObject, cluster: ClusterReader): Promise<Endpoint[]> {
  const type = stringAt(service, ['spec', 'type']);
  const inner = type !== 'NodePort' && type !== 'LoadBalancer';
  const { name, namespace } = service.metadata;
  const outerHosts = type === 'NodePort' ? await nodeAddress(cluster) : loadBalancerHosts(service);
  return listAt(service, ['spec', 'ports']).flatMap((port) =>
    (inner ? [`${name}.${namespace}`] : outerHosts).map((host) => ({
      host,
      port: valueAt(port, [type === 'NodePort' ? 'nodePort' : 'port']),
      portName: stringAt(port, ['name']) ?? '',
      protocol: stringAt(port, ['protocol']) ?? 'TCP',
      inner,
    })),
  );
}

function ofIngress(ingress: KubeObject): Endpoint[] {
  const secureHosts = listAt(ingress, ['spec', 'tls']).flatMap((tls) => listAt(tls, ['hosts']));
  return listAt(ingress, ['spec', 'rules']).flatMap((rule) => {
    const host = stringAt(rule, ['host']) ?? loadBalancerHosts(ingress)[0];
    if (host === undefined) return [];
    const isSecure = secureHosts.includes(host);
    return listAt(rule, ['http', 'paths']).map((path) => ({
      host,
      port: isSecure ? 443 : 80,
      portName: '',
      protocol: 'TCP',
      inner: false,
      appProtocol: isSecure ? 'https' : 'http',
      path: stringAt(path, ['path']) ?? '/',
    }));
  });
}

function loadBalancerHosts(object: KubeObject): string[] {
  const entries = listAt(object, ['status', 'loadBalancer', 'ingress']);
  return entries.flatMap((entry) => stringAt(entry, ['hostname']) ?? stringAt(entry, ['ip']) ?? []);
}

/** One address, an external one if any node has it. None if the cluster has no node yet. */
async function nodeAddress(cluster: ClusterReader): Promise<string[]> {
  const { items } = await cluster.list(NODE);
  const addresses = items.flatMap((node) => listAt(node, ['status', 'addresses']));
  const ofType = (type: string): string[] =>
    addresses.flatMap((each) => (stringAt(each, ['type']) === type && stringAt(each, ['address'])) || []);
  return [...ofType('ExternalIP'), ...ofType('InternalIP')].slice(0, 1);
}
