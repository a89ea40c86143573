import { getOwn } from '../../../objects/data.js';
import type { Field } from '../field.js';
import {
  DNS_LABEL,
  DNS_SUBDOMAIN,
  type Format,
  LABEL_VALUE,
  PATH_SEGMENT,
  PREFIXED_NAME,
  QUALIFIED_NAME,
  SERVICE_NAME,
} from '../formats.js';
import { hasFormat, keyHasFormat, oneOf, type Rules, requiredOnlyIf } from './assertions.js';

/** By `group/kind`. Every other kind takes a DNS subdomain. */
const NAME_FORMATS: Readonly<Record<string, Format>> = {
  '/Event': PATH_SEGMENT,
  '/Namespace': DNS_LABEL,
  '/Service': SERVICE_NAME,
  'apiregistration.k8s.io/APIService': PATH_SEGMENT,
  'apps/StatefulSet': DNS_LABEL,
  'certificates.k8s.io/CertificateSigningRequest': PATH_SEGMENT,
  'certificates.k8s.io/ClusterTrustBundle': PATH_SEGMENT,
  'coordination.k8s.io/LeaseCandidate': PATH_SEGMENT,
  'networking.k8s.io/IPAddress': PATH_SEGMENT,
  'policy/PodDisruptionBudget': PATH_SEGMENT,
  'rbac.authorization.k8s.io/ClusterRole': PATH_SEGMENT,
  'rbac.authorization.k8s.io/ClusterRoleBinding': PATH_SEGMENT,
  'rbac.authorization.k8s.io/Role': PATH_SEGMENT,
  'rbac.authorization.k8s.io/RoleBinding': PATH_SEGMENT,
  'storage.k8s.io/CSIDriver': PATH_SEGMENT,
};

const GROUPS_WITH_STRICT_FINALIZERS = [
  '',
  'apps',
  'autoscaling',
  'batch',
  'networking.k8s.io',
  'rbac.authorization.k8s.io',
];
const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];
const ANNOTATION_BYTES = 256 * 1024;
const LONGEST_GENERATED_PREFIX = 58;

const ANNOTATION_KEY: Format = { ...QUALIFIED_NAME, test: (key) => QUALIFIED_NAME.test(key.toLowerCase()) };

/** A kind with no schema may belong to an aggregated API, which has its own rules for names. */
export function checkMetadata(object: Field, isKnownKind: boolean): void {
  const { group, kind, namespace } = object.subject.node;
  const metadata = object.get('metadata');
  const format = isKnownKind ? (getOwn(NAME_FORMATS, `${group}/${kind}`) ?? DNS_SUBDOMAIN) : PATH_SEGMENT;
  hasFormat(metadata.get('name'), format);
  hasFormat(metadata.get('generateName'), {
    ...format,
    test: (prefix) => format.test(`${prefix.slice(0, LONGEST_GENERATED_PREFIX)}x`),
  });
  if (namespace !== '' && isKnownKind) hasFormat(metadata.get('namespace'), DNS_LABEL);
  checkLabelsAndAnnotations(metadata);
  for (const finalizer of metadata.get('finalizers').items) {
    const needsDomain =
      GROUPS_WITH_STRICT_FINALIZERS.includes(group) && !STANDARD_FINALIZERS.includes(finalizer.text);
    hasFormat(finalizer, needsDomain ? PREFIXED_NAME : QUALIFIED_NAME);
  }
  const controllers = metadata.get('ownerReferences').each('controller');
  for (const extra of controllers.filter(({ value }) => value === true).slice(1)) {
    extra.report('values/conflict', 'can be true for only one owner');
  }
}

export function checkLabelsAndAnnotations(metadata: Field): void {
  checkLabels(metadata.get('labels'));
  const annotations = metadata.get('annotations');
  for (const annotation of annotations.entries) keyHasFormat(annotation, ANNOTATION_KEY);
  const bytes = annotations.entries.reduce((sum, { name, text }) => sum + Buffer.byteLength(name + text), 0);
  if (bytes > ANNOTATION_BYTES) annotations.report('values/too-large', 'must be at most 256 KiB in all');
}

export function checkLabels(labels: Field): void {
  for (const label of labels.entries) {
    keyHasFormat(label, QUALIFIED_NAME);
    hasFormat(label, LABEL_VALUE);
  }
}

export function checkRequirement(requirement: Field): void {
  hasFormat(requirement.get('key'), QUALIFIED_NAME);
  const operator = requirement.get('operator').text;
  if (['In', 'NotIn', 'Exists', 'DoesNotExist'].includes(operator)) {
    requiredOnlyIf(requirement.get('values'), operator.endsWith('In'), 'the operator is In or NotIn');
  }
}

export const SELECTOR_RULES: Rules = {
  'meta.v1.LabelSelector': (selector) => checkLabels(selector.get('matchLabels')),

  'meta.v1.LabelSelectorRequirement'(requirement) {
    checkRequirement(requirement);
    oneOf(requirement.get('operator'), ['In', 'NotIn', 'Exists', 'DoesNotExist']);
    for (const value of requirement.get('values').items) hasFormat(value, LABEL_VALUE);
  },
};
