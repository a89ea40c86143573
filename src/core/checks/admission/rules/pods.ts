import { didYouMean } from '../../../objects/suggest.js';
import type { Field } from '../field.js';
import { DNS_LABEL, DNS_SUBDOMAIN, type Format, IP_ADDRESS, QUALIFIED_NAME } from '../formats.js';
import {
  exactlyOne,
  forbidden,
  hasFormat,
  inRange,
  oneOf,
  quote,
  type Rules,
  required,
  unique,
} from './assertions.js';
import { LARGEST_ID } from './containers.js';
import { checkLabels, checkLabelsAndAnnotations } from './metadata.js';

const DEFAULT_GRACE_SECONDS = 30;

const SYSCTL_NAME: Format = {
  description: 'the name of a kernel parameter, such as net.core.somaxconn',
  test: (text) => text.split(/[./]/).every((part) => /^[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?$/.test(part)),
};

const SEARCH_DOMAIN: Format = {
  description: 'a lower-case DNS name',
  test: (text) => text === '.' || DNS_SUBDOMAIN.test(text.replace(/\.$/, '').replaceAll('_', 'x')),
};

export function containersIn(podSpec: Field): Field[] {
  return [...podSpec.get('containers').items, ...podSpec.get('initContainers').items];
}

function checkMounts(spec: Field, containers: readonly Field[]): void {
  // A StatefulSet gives its pods a volume for each of its claim templates.
  const claims = spec.parent?.parent?.get('volumeClaimTemplates').each('metadata') ?? [];
  const volumes = new Set([...spec.get('volumes').items, ...claims].map((volume) => volume.get('name').text));
  for (const container of containers) {
    for (const name of [
      ...container.get('volumeMounts').each('name'),
      ...container.get('volumeDevices').each('name'),
    ]) {
      if (name.text === '' || volumes.has(name.text)) continue;
      const next = didYouMean(name.text, volumes) ?? 'Add it under volumes, or remove the mount.';
      name.report(
        'values/missing-volume',
        `names the volume ${quote(name.text)}, which the pod does not have`,
        next,
      );
    }
  }
}

function checkHostPorts(spec: Field): void {
  const ports = spec
    .get('containers')
    .each('ports')
    .flatMap(({ items }) => items);
  const isHostNetwork = spec.get('hostNetwork').value === true;
  // On the host's network, the server gives each port of a Pod, but not of a template, a host port.
  const takesDefault = isHostNetwork && spec.subject.node.kind === 'Pod';
  unique(ports, (port) => {
    const number = port.get('hostPort').number || (takesDefault && port.get('containerPort').number);
    const address = port.get('hostIP').text;
    return number ? `${address && `${address}:`}${number}/${port.get('protocol').text || 'TCP'}` : '';
  });
  if (!isHostNetwork) return;
  for (const port of ports) {
    const hostPort = port.get('hostPort');
    if (hostPort.number && hostPort.number !== port.get('containerPort').number) {
      hostPort.report('values/conflict', 'must equal containerPort when hostNetwork is true');
    }
  }
}

function checkHostNamespaces(spec: Field): void {
  const isOn = (name: string): boolean => spec.get(name).value === true;
  if (isOn('hostPID') && isOn('shareProcessNamespace')) {
    spec.get('shareProcessNamespace').report('values/conflict', 'cannot be true together with hostPID');
  }
  if (spec.get('hostUsers').value !== false || spec.subject.minor < 33) return;
  for (const name of ['hostNetwork', 'hostPID', 'hostIPC'].filter(isOn)) {
    spec.get(name).report('values/conflict', 'cannot be true when hostUsers is false');
  }
}

function checkSleeps(spec: Field, containers: readonly Field[]): void {
  const gracePeriod = spec.get('terminationGracePeriodSeconds').number ?? DEFAULT_GRACE_SECONDS;
  for (const handler of containers.flatMap((container) => container.get('lifecycle').entries)) {
    inRange(handler.at('sleep', 'seconds'), 0, Math.max(gracePeriod, 1));
  }
}

function checkResourceClaims(spec: Field, containers: readonly Field[]): void {
  // Older versions drop these fields unless a feature gate is on.
  if (spec.subject.minor < 34) return;
  const claims = spec.get('resourceClaims');
  unique(claims.each('name'));
  for (const claim of claims.items) {
    hasFormat(claim.get('name'), DNS_LABEL);
    exactlyOne(claim, ['resourceClaimName', 'resourceClaimTemplateName']);
  }
  for (const used of containers.flatMap((container) => container.at('resources', 'claims').each('name'))) {
    if (claims.each('name').some(({ text }) => text === used.text)) continue;
    used.report('values/invalid', "must name one of the pod's resourceClaims");
  }
}

export const POD_RULES: Rules = {
  'core.v1.Pod'(pod) {
    for (const container of containersIn(pod.get('spec'))) {
      const image = container.get('image');
      if (image.text !== image.text.trim())
        image.report('values/invalid', 'cannot start or end with a space');
    }
  },

  'core.v1.PodTemplateSpec': (template) => checkLabelsAndAnnotations(template.get('metadata')),

  'core.v1.PodSpec'(spec) {
    const containers = containersIn(spec);
    unique(containers.map((container) => container.get('name')));
    unique(spec.get('volumes').each('name'));
    checkMounts(spec, containers);
    checkHostPorts(spec);
    checkHostNamespaces(spec);
    checkSleeps(spec, containers);
    checkResourceClaims(spec, containers);
    checkLabels(spec.get('nodeSelector'));
    const account = spec.get('serviceAccountName');
    hasFormat(account.isSet ? account : spec.get('serviceAccount'), DNS_SUBDOMAIN);
    for (const name of ['nodeName', 'priorityClassName', 'runtimeClassName'])
      hasFormat(spec.get(name), DNS_SUBDOMAIN);
    for (const name of ['hostname', 'subdomain']) hasFormat(spec.get(name), DNS_LABEL);
    inRange(spec.get('activeDeadlineSeconds'), 1, LARGEST_ID);
    forbidden(spec.get('ephemeralContainers'), 'in a manifest');
    if (spec.get('dnsPolicy').text === 'None')
      required(spec.at('dnsConfig', 'nameservers'), 'when dnsPolicy is None');
    unique(spec.get('schedulingGates').each('name'));
    unique(spec.get('topologySpreadConstraints').items, (constraint) => {
      return `${constraint.get('topologyKey').text} with ${constraint.get('whenUnsatisfiable').text}`;
    });
  },

  'core.v1.PodDNSConfig'(config) {
    const servers = config.get('nameservers');
    if (servers.items.length > 3) servers.report('values/too-large', 'must have at most 3 items');
    for (const server of servers.items) hasFormat(server, IP_ADDRESS);
    for (const domain of config.get('searches').items) hasFormat(domain, SEARCH_DOMAIN);
    for (const name of config.get('options').each('name')) required(name);
  },

  'core.v1.HostAlias'(alias) {
    hasFormat(alias.get('ip'), IP_ADDRESS);
    for (const name of alias.get('hostnames').items) hasFormat(name, DNS_SUBDOMAIN);
  },

  'core.v1.PodSecurityContext'(context) {
    const ids = ['runAsUser', 'runAsGroup', 'fsGroup'].map((name) => context.get(name));
    for (const id of [...ids, ...context.get('supplementalGroups').items]) inRange(id, 0, LARGEST_ID);
    const sysctls = context.get('sysctls').each('name');
    unique(sysctls);
    for (const name of sysctls) hasFormat(name, SYSCTL_NAME);
    oneOf(context.get('seLinuxChangePolicy'), ['Recursive', 'MountOption']);
  },

  'core.v1.PodOS': (os) => oneOf(os.get('name'), ['linux', 'windows']),
  'core.v1.PodReadinessGate': (gate) => hasFormat(gate.get('conditionType'), QUALIFIED_NAME),
  'core.v1.PodSchedulingGate': (gate) => hasFormat(gate.get('name'), QUALIFIED_NAME),
};
