import { DNS_SUBDOMAIN, HOST, IP_ADDRESS, SERVICE_NAME } from '../formats.js';
import {
  exactlyOne,
  forbidden,
  hasFormat,
  oneOf,
  portNumber,
  portNumberOrName,
  type Rules,
  required,
  requiredOnlyIf,
} from './assertions.js';

const NOT_CANONICAL = /\/\/|\/\.\.?(?:\/|$)|%2f/i;

export const INGRESS_RULES: Rules = {
  'networking.v1.Ingress'(ingress) {
    const annotated = ingress.at('metadata', 'annotations', 'kubernetes.io/ingress.class');
    const className = ingress.at('spec', 'ingressClassName');
    if (annotated.isSet && className.isSet && annotated.text !== className.text) {
      annotated.report('values/conflict', 'must equal spec.ingressClassName', 'Remove the annotation.');
    }
  },

  'networking.v1.IngressSpec'(spec) {
    if (!spec.get('defaultBackend').isSet) required(spec.get('rules'), 'when there is no defaultBackend');
    const className = spec.get('ingressClassName');
    hasFormat(className, DNS_SUBDOMAIN);
    if (className.value === '')
      className.report('values/invalid', 'cannot be empty', 'Remove it to use the default class.');
  },

  'networking.v1.IngressRule'(rule) {
    const host = rule.get('host');
    if (IP_ADDRESS.test(host.text)) host.report('values/invalid', 'must be a DNS name, not an IP address');
    else hasFormat(host, HOST);
  },

  'networking.v1.IngressTLS'(tls) {
    for (const host of tls.get('hosts').items) hasFormat(host, HOST);
    hasFormat(tls.get('secretName'), DNS_SUBDOMAIN);
  },

  'networking.v1.HTTPIngressPath'(route) {
    const path = route.get('path');
    hasFormat(path, { description: 'a path that starts with "/"', test: (text) => text.startsWith('/') });
    if (!['Exact', 'Prefix'].includes(route.get('pathType').text)) return;
    required(path, 'when pathType is Exact or Prefix');
    if (NOT_CANONICAL.test(path.text))
      path.report('values/invalid', 'cannot contain "//", "/./", "/../" or "%2f"');
  },

  'networking.v1.IngressBackend': (backend) => exactlyOne(backend, ['service', 'resource']),

  'networking.v1.IngressServiceBackend'(service) {
    hasFormat(service.get('name'), SERVICE_NAME);
    const [name, number] = [service.at('port', 'name'), service.at('port', 'number')];
    portNumberOrName(name);
    if (!name.isSet) {
      required(number, 'when the port has no name');
      portNumber(number);
    } else if (number.number) {
      forbidden(number, 'together with name');
    }
  },

  'networking.v1.IngressClassSpec'(spec) {
    required(spec.get('controller'));
    hasFormat(spec.get('controller'), {
      description: 'a path with a domain, such as example.com/ingress',
      test: (text) => /^[^/]+\/./.test(text) && DNS_SUBDOMAIN.test(text.slice(0, text.indexOf('/'))),
    });
  },

  'networking.v1.IngressClassParametersReference'(parameters) {
    const scope = parameters.get('scope');
    oneOf(scope, ['Cluster', 'Namespace']);
    requiredOnlyIf(parameters.get('namespace'), scope.text === 'Namespace', 'scope is Namespace');
  },
};
