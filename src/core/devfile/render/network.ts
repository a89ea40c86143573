import { stringAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import type { Endpoint } from '../model/components.js';
import type { Devfile } from '../model/devfile.js';
import { withoutBlanks } from './container.js';
import { baseName, joinName } from './names.js';
import type { PodPlan } from './plan.js';
import { servicePorts } from './ports.js';
import { annotationsOf, metadataOf, podLabels } from './workload.js';

/** The endpoint attribute that names the Secret with its certificate. */
const TLS_SECRET = 'tls-secret';

/** Returns undefined if the Pod exposes no port, because a Service needs at least one. */
export function renderService(pod: PodPlan, devfile: Devfile): KubeObject | undefined {
  const ports = servicePorts(pod.containers.flatMap(({ container }) => container.endpoints ?? []));
  if (ports.length === 0) return undefined;
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: metadataOf(pod.name, podLabels(pod, devfile), annotationsOf(pod, 'service')),
    spec: { selector: podLabels(pod, devfile), ports },
  };
}

export function isPublic({ exposure = 'public' }: Endpoint): boolean {
  return exposure === 'public';
}

export function speaksHttp({ protocol }: Endpoint): boolean {
  return protocol !== 'tcp' && protocol !== 'udp';
}

export function renderIngress(
  endpoint: Endpoint,
  pod: PodPlan,
  devfile: Devfile,
  domain: string,
): KubeObject {
  const name = joinName(baseName(devfile), endpoint.name);
  const host = `${name}.${domain}`;
  const secretName = stringAt(endpoint.attributes, [TLS_SECRET]);
  const isSecure =
    secretName || endpoint.secure || endpoint.protocol === 'https' || endpoint.protocol === 'wss';
  const backend = { service: { name: pod.name, port: { number: endpoint.targetPort } } };
  const route = { path: pathOf(endpoint), pathType: 'ImplementationSpecific', backend };
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: metadataOf(name, podLabels(pod, devfile), endpoint.annotation),
    spec: withoutBlanks({
      // With no Secret, the ingress controller serves its default certificate.
      tls: isSecure ? [withoutBlanks({ hosts: [host], secretName })] : undefined,
      rules: [{ host, http: { paths: [route] } }],
    }),
  };
}

/** An endpoint's path may lack the leading slash or have a query, but the path of an Ingress rule may not. */
function pathOf({ path = '' }: Endpoint): string {
  const [route = ''] = path.split(/[?#]/);
  return route.startsWith('/') ? route : `/${route}`;
}
