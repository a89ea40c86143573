import { type DataMap, isMap, textOf } from '../objects/data.js';
import { groupOf, type KubeObject } from '../objects/object.js';
import { isSecret } from '../objects/secrets.js';

/** Other tools keep a copy of the whole object in these, a Secret's values included. */
export const COPY_ANNOTATIONS = ['kubectl.kubernetes.io/last-applied-configuration', 'kapp.k14s.io/original'];

/** The server sets these. They are in files that were saved from a cluster, where they would act as preconditions. */
const SERVER_METADATA = [
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
];

/** A null means something in these: it is a value in a schema, and the empty string in a map of strings. */
const KEPT_WHOLE = new Set([
  'annotations',
  'binaryData',
  'data',
  'labels',
  'matchLabels',
  'nodeSelector',
  'openAPIV3Schema',
  'parameters',
  'volumeAttributes',
]);

/** Values that stand for "a controller fills this in". Applying them would wipe out what it has written. */
const PLACEHOLDERS: ReadonlyMap<string, readonly unknown[]> = new Map([
  ['caBundle', ['', 'Cg==']],
  ['volumeName', ['']],
]);

/** The lists in which Kubernetes accepts a repeated key, each with the field that is its key. */
const LIST_KEYS: ReadonlyMap<string, string> = new Map([
  ['env', 'name'],
  ['hostAliases', 'ip'],
  ['imagePullSecrets', 'name'],
  ['ports', 'containerPort'],
  ['secrets', 'name'],
]);

/** The object with only those fields that its author means to set. */
export function normalize({ status: _status, ...object }: KubeObject): KubeObject {
  const metadata = without(object.metadata, SERVER_METADATA);
  if (isMap(metadata.annotations)) metadata.annotations = without(metadata.annotations, COPY_ANNOTATIONS);
  const written = withEncodedSecretData({ ...object, metadata } as KubeObject);
  // In a custom resource a null can be a value: among a chart's values, it removes a default.
  if (!isBuiltIn(groupOf(written.apiVersion))) return written;
  const isAggregated = written.kind === 'ClusterRole' && isMap(written.aggregationRule);
  return withoutUnsetFields(isAggregated ? without(written, ['rules']) : written) as KubeObject;
}

/** Whether an API group is one of the Kubernetes project's own. */
export function isBuiltIn(group: string): boolean {
  return !group.includes('.') || group.endsWith('.k8s.io');
}

/** Whether the object repeats an environment variable, a port or the like, which server-side apply refuses. */
export function hasRepeatedKeys(object: KubeObject): boolean {
  return isBuiltIn(groupOf(object.apiVersion)) && repeatsKeyBelow(object);
}

function repeatsKeyBelow(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(repeatsKeyBelow);
  if (!isMap(value)) return false;
  return Object.entries(value).some(([field, below]) => repeatsKey(field, below) || repeatsKeyBelow(below));
}

function repeatsKey(field: string, items: unknown): boolean {
  const key = LIST_KEYS.get(field);
  if (!key || !Array.isArray(items)) return false;
  const keyed = items.filter(isMap).filter((item) => key in item);
  // One port number may serve both TCP and UDP.
  const keys = keyed.map((item) => `${textOf(item[key])}/${textOf(item.protocol ?? 'TCP')}`);
  return new Set(keys).size < keys.length;
}

function without(map: DataMap, fields: readonly string[]): DataMap {
  return Object.fromEntries(Object.entries(map).filter(([field]) => !fields.includes(field)));
}

/** Server-side apply takes a null for a value to enforce, and so would clear what a controller has set. */
function withoutUnsetFields(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutUnsetFields);
  if (!isMap(value)) return value;
  const fields = Object.entries(value)
    .filter(([field, below]) => below !== null && !PLACEHOLDERS.get(field)?.includes(below))
    .map(([field, below]) => [field, KEPT_WHOLE.has(field) ? below : withoutUnsetFields(below)]);
  return Object.fromEntries(fields);
}

/** Server-side apply does not track `stringData`: a key that left it would stay, and drift would not show. */
function withEncodedSecretData(object: KubeObject): KubeObject {
  if (!isSecret(object) || !isMap(object.stringData)) return object;
  const encoded = Object.entries(object.stringData).map(([key, text]) => {
    return [key, Buffer.from(String(text ?? '')).toString('base64')];
  });
  const { stringData: _stringData, ...rest } = object;
  return { ...rest, data: { ...(isMap(rest.data) ? rest.data : {}), ...Object.fromEntries(encoded) } };
}
