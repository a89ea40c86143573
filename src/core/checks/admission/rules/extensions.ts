/** CustomResourceDefinitions and admission webhooks. */
import type { Field } from '../field.js';
import { DNS_SUBDOMAIN, type Format, SERVICE_NAME } from '../formats.js';
import {
  exactlyOne,
  forbidden,
  hasFormat,
  inRange,
  oneOf,
  portNumber,
  type Rules,
  required,
  unique,
} from './assertions.js';

const SCHEMA_TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
const UNSUPPORTED_KEYWORDS = ['$ref', 'definitions', 'dependencies', 'id', 'patternProperties'];

const KIND_NAME: Format = {
  description: 'at most 63 letters and digits, starting with a letter',
  test: (text) => SERVICE_NAME.test(text.toLowerCase()),
};

function domainWithParts(parts: number): Format {
  return {
    description: `a lower-case DNS name of at least ${parts} parts`,
    test: (text) => DNS_SUBDOMAIN.test(text) && text.split('.').length >= parts,
  };
}

/** The server takes only a structural schema: one that gives the type of every field. */
function checkStructural(schema: Field): void {
  const type = schema.get('type');
  const isOpen = ['x-kubernetes-int-or-string', 'x-kubernetes-preserve-unknown-fields'].some(
    (name) => schema.get(name).value === true,
  );
  if (!isOpen) required(type, 'in every part of a schema');
  oneOf(type, SCHEMA_TYPES);
  if (type.text === 'array') required(schema.get('items'), 'when type is array');
  for (const name of UNSUPPORTED_KEYWORDS) {
    const keyword = schema.get(name);
    if (keyword.text !== '' || keyword.entries.length > 0)
      forbidden(keyword, 'in a CustomResourceDefinition');
  }
  if (schema.get('uniqueItems').value === true) {
    schema.get('uniqueItems').report('values/invalid', 'cannot be true', 'Use x-kubernetes-list-type: set.');
  }
  const listType = schema.get('x-kubernetes-list-type');
  oneOf(listType, ['atomic', 'set', 'map']);
  if (listType.text === 'map') required(schema.get('x-kubernetes-list-map-keys'), 'for a list of type map');

  const nested = [schema.get('items'), schema.get('additionalProperties')].filter(
    ({ value, isSet }) => isSet && typeof value === 'object',
  );
  for (const part of [...schema.get('properties').entries, ...nested]) checkStructural(part);
}

function checkWebhooks(configuration: Field): void {
  const webhooks = configuration.get('webhooks');
  unique(webhooks.each('name'));
  for (const webhook of webhooks.items) {
    hasFormat(webhook.get('name'), domainWithParts(3));
    oneOf(webhook.get('sideEffects'), ['None', 'NoneOnDryRun']);
    oneOf(webhook.get('reinvocationPolicy'), ['Never', 'IfNeeded']);
    inRange(webhook.get('timeoutSeconds'), 1, 30);
    const versions = webhook.get('admissionReviewVersions');
    unique(versions.items);
    if (versions.isSet && !versions.items.some(({ text }) => text === 'v1' || text === 'v1beta1')) {
      versions.report('values/invalid', 'must include v1 or v1beta1');
    }
  }
}

export const EXTENSION_RULES: Rules = {
  'apiextensions.v1.CustomResourceDefinition'(definition) {
    const [plural, group] = [
      definition.at('spec', 'names', 'plural').text,
      definition.at('spec', 'group').text,
    ];
    if (plural && group) oneOf(definition.at('metadata', 'name'), [`${plural}.${group}`]);
    if (/(^|\.)(k8s|kubernetes)\.io$/.test(group)) {
      required(
        definition.at('metadata', 'annotations', 'api-approved.kubernetes.io'),
        `for the group ${group}`,
      );
    }
  },

  'apiextensions.v1.CustomResourceDefinitionSpec'(spec) {
    hasFormat(spec.get('group'), domainWithParts(2));
    oneOf(spec.get('scope'), ['Namespaced', 'Cluster']);
    oneOf(spec.at('conversion', 'strategy'), ['None', 'Webhook']);
    const preserves = spec.get('preserveUnknownFields');
    if (preserves.value === true) {
      preserves.report(
        'values/invalid',
        'cannot be true',
        'Use x-kubernetes-preserve-unknown-fields in the schema.',
      );
    }
    const versions = spec.get('versions');
    unique(versions.each('name'));
    if (versions.isSet && versions.each('storage').filter(({ value }) => value === true).length !== 1) {
      versions.report('values/invalid', 'must have exactly one version with storage: true');
    }
  },

  'apiextensions.v1.CustomResourceDefinitionNames'(names) {
    const lists = [...names.get('shortNames').items, ...names.get('categories').items];
    for (const name of [names.get('plural'), names.get('singular'), ...lists]) hasFormat(name, SERVICE_NAME);
    for (const name of ['kind', 'listKind']) hasFormat(names.get(name), KIND_NAME);
  },

  'apiextensions.v1.CustomResourceDefinitionVersion'(version) {
    hasFormat(version.get('name'), SERVICE_NAME);
    if (version.get('deprecated').value !== true)
      forbidden(version.get('deprecationWarning'), 'unless deprecated is true');
    const schema = version.at('schema', 'openAPIV3Schema');
    required(schema);
    if (schema.isSet) checkStructural(schema);
  },

  'apiextensions.v1.CustomResourceColumnDefinition'(column) {
    oneOf(column.get('type'), ['string', 'integer', 'number', 'boolean', 'date']);
    hasFormat(column.get('jsonPath'), {
      description: 'a path that starts with "."',
      test: (text) => text.startsWith('.'),
    });
  },

  'admissionregistration.v1.MutatingWebhookConfiguration': checkWebhooks,
  'admissionregistration.v1.ValidatingWebhookConfiguration': checkWebhooks,

  'admissionregistration.v1.WebhookClientConfig'(client) {
    exactlyOne(client, ['service', 'url']);
    hasFormat(client.get('url'), {
      description: 'an https URL with no user, query or fragment',
      test: (text) => /^https:\/\/[^/@?#]+(?:\/[^?#]*)?\??#?$/i.test(text),
    });
    portNumber(client.at('service', 'port'));
    hasFormat(client.at('service', 'path'), {
      description: 'a path that starts with "/"',
      test: (text) => text.startsWith('/'),
    });
  },

  'admissionregistration.v1.RuleWithOperations'(rule) {
    required(rule.get('resources'));
    oneOf(rule.get('scope'), ['Cluster', 'Namespaced', '*']);
    for (const list of ['operations', 'apiGroups', 'apiVersions'].map((name) => rule.get(name))) {
      required(list);
      if (list.items.length > 1 && list.items.some(({ text }) => text === '*')) {
        list.report('values/conflict', 'cannot have other items beside "*"');
      }
    }
  },
};
