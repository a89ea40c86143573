import type { Field } from '../field.js';
import { CIDR, DNS_LABEL, DNS_SUBDOMAIN, IP_ADDRESS, QUALIFIED_NAME } from '../formats.js';
import {
  forbidden,
  hasFormat,
  inRange,
  oneOf,
  portNumber,
  portNumberOrName,
  type Rules,
  required,
  unique,
} from './assertions.js';
import { checkLabels } from './metadata.js';

function typeOf(spec: Field): string {
  return spec.get('type').text || 'ClusterIP';
}

function isHeadless(spec: Field): boolean {
  return spec.get('clusterIP').text === 'None';
}

function checkPortNames(ports: Field): void {
  const names = ports.each('name');
  unique(names);
  for (const name of names) {
    hasFormat(name, DNS_LABEL);
    if (names.length > 1) required(name, 'when there are several ports');
  }
}

function checkPorts(spec: Field): void {
  const ports = spec.get('ports');
  if (!isHeadless(spec) && typeOf(spec) !== 'ExternalName') required(ports, 'unless the Service is headless');
  checkPortNames(ports);
  for (const name of ['port', 'nodePort']) {
    unique(ports.each(name), ({ number, parent }) =>
      number ? `${number}/${parent?.get('protocol').text || 'TCP'}` : '',
    );
  }
  for (const nodePort of ports.each('nodePort')) {
    inRange(nodePort, 0, 65_535);
    if (nodePort.number && typeOf(spec) === 'ClusterIP') forbidden(nodePort, 'when type is ClusterIP');
  }
}

function checkAddresses(spec: Field): void {
  const type = typeOf(spec);
  const clusterIP = spec.get('clusterIP');
  if (type === 'ExternalName') {
    const name = spec.get('externalName');
    required(name, 'when type is ExternalName');
    hasFormat(name, {
      description: 'a lower-case DNS name, with no scheme or port',
      test: (text) => DNS_SUBDOMAIN.test(text.replace(/\.$/, '')),
    });
    for (const other of ['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy']) {
      forbidden(spec.get(other), 'when type is ExternalName');
    }
  } else if (!isHeadless(spec)) {
    hasFormat(clusterIP, { ...IP_ADDRESS, description: 'an IP address or None' });
  } else if (type === 'NodePort' || type === 'LoadBalancer') {
    clusterIP.report('values/conflict', `cannot be None when type is ${type}`);
  }
  const [first] = spec.get('clusterIPs').items;
  if (first && first.text !== clusterIP.text) first.report('values/conflict', 'must equal clusterIP');
  unique(spec.get('ipFamilies').items);
  for (const address of spec.get('externalIPs').items) hasFormat(address, IP_ADDRESS);
}

function checkExternalTraffic(spec: Field): void {
  const type = typeOf(spec);
  const policy = spec.get('externalTrafficPolicy');
  const hasExternalAddress = type === 'ClusterIP' && spec.get('externalIPs').isSet;
  if (type !== 'LoadBalancer' && type !== 'NodePort' && !hasExternalAddress) {
    forbidden(policy, 'on a Service that cannot be reached from outside the cluster');
  }
  const healthPort = spec.get('healthCheckNodePort');
  if (healthPort.number && (type !== 'LoadBalancer' || policy.text !== 'Local')) {
    forbidden(healthPort, 'unless type is LoadBalancer and externalTrafficPolicy is Local');
  }
  if (type !== 'LoadBalancer') {
    for (const name of ['loadBalancerSourceRanges', 'loadBalancerClass', 'allocateLoadBalancerNodePorts']) {
      forbidden(spec.get(name), 'unless type is LoadBalancer');
    }
  }
  hasFormat(spec.get('loadBalancerClass'), QUALIFIED_NAME);
  for (const range of spec.get('loadBalancerSourceRanges').items) {
    hasFormat(range, { ...CIDR, test: (text) => CIDR.test(text.trim()) });
  }
}

export const SERVICE_RULES: Rules = {
  'core.v1.ServiceSpec'(spec) {
    checkPorts(spec);
    checkAddresses(spec);
    checkExternalTraffic(spec);
    checkLabels(spec.get('selector'));
    oneOf(spec.get('trafficDistribution'), ['PreferClose', 'PreferSameZone', 'PreferSameNode']);
    if (spec.get('sessionAffinity').text === 'ClientIP') {
      inRange(spec.at('sessionAffinityConfig', 'clientIP', 'timeoutSeconds'), 1, 86_400);
    }
  },

  'core.v1.ServicePort'(port) {
    portNumber(port.get('port'));
    // Zero stands for the same number as port.
    if (port.get('targetPort').number !== 0) portNumberOrName(port.get('targetPort'));
    hasFormat(port.get('appProtocol'), QUALIFIED_NAME);
  },

  'core.v1.EndpointSubset'(subset) {
    if (!subset.get('notReadyAddresses').isSet) required(subset.get('addresses'));
    checkPortNames(subset.get('ports'));
    for (const port of subset.get('ports').each('port')) portNumber(port);
  },

  'core.v1.EndpointAddress'(address) {
    hasFormat(address.get('ip'), IP_ADDRESS);
    hasFormat(address.get('hostname'), DNS_LABEL);
  },

  'discovery.v1.EndpointSlice'(slice) {
    const names = slice.get('ports').each('name');
    unique(names);
    for (const name of names) hasFormat(name, DNS_LABEL);
    if (slice.get('addressType').text === 'FQDN') return;
    for (const addresses of slice.get('endpoints').each('addresses')) {
      for (const address of addresses.items) hasFormat(address, IP_ADDRESS);
    }
  },
};
