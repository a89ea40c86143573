import { type DataMap, isMap, setOwn, stringAt } from './data.js';
import { groupOf, type KubeObject } from './object.js';

export const MASK = '***';

/** These hold a copy of the whole object, a Secret's values included. */
const COPY_ANNOTATION = /(^|\/)last-applied-configuration$|^kapp\.k14s\.io\/original$/;

// What may be shown of a Secret is listed here. All else is masked, so a typo gives nothing away.
const OPEN_FIELDS = new Set(['apiVersion', 'kind', 'type', 'immutable']);
const OPEN_METADATA = new Set([
  'name',
  'generateName',
  'namespace',
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'finalizers',
  'ownerReferences',
  'managedFields',
]);
/** The prefixes of annotations that are known to hold only names and settings. */
const OPEN_ANNOTATION_PREFIXES = new Set([
  'argocd.argoproj.io',
  'cert-manager.io',
  'config.kubernetes.io',
  'helm.sh',
  'keelson.dev',
  'kubernetes.io',
  'kustomize.toolkit.fluxcd.io',
  'meta.helm.sh',
  'reflector.v1.k8s.emberstack.com',
  'reloader.stakater.com',
  'replicator.v1.mittwald.de',
  'sealedsecrets.bitnami.com',
  'service.beta.openshift.io',
]);

const VALUES_FIELD = /^(string)?data$/i;
const SECRET_IN_TEXT = /\bkind\\?["']?\s*:\s*\\?["']?Secret\b/;
const VALUES_IN_TEXT = /\b(string)?data\\?["']?\s*:/i;

export function isSecret(object: KubeObject): boolean {
  return object.kind === 'Secret' && object.apiVersion === 'v1';
}

/**
 * The object as it may be shown or stored. A Secret keeps its keys but not its values, and so does a Secret
 * that lies inside another object. The argument is never changed.
 */
export function withoutSecrets(object: KubeObject): KubeObject {
  const shown = withoutCopyAnnotations(object);
  // A schema can have properties named `kind` and `stringData`, but it has no values.
  if (object.kind === 'CustomResourceDefinition') return shown;
  return mayHoldSecret(shown) ? (maskSecrets(shown) as KubeObject) : shown;
}

/** A quick look that spares most objects the slower walk. It must say yes to all that `maskSecrets` would change. */
function mayHoldSecret(value: unknown): boolean {
  if (typeof value === 'string') return value.includes('Secret');
  if (Array.isArray(value)) return value.some(mayHoldSecret);
  if (!isMap(value)) return false;
  for (const field in value) {
    if (field === 'stringData' || (field === 'kind' && hasSecretKind(value))) return true;
    if (mayHoldSecret(value[field])) return true;
  }
  return false;
}

/** Masks the Secrets anywhere in `value`. Whatever holds none is returned as it is, not copied. */
function maskSecrets(value: unknown): unknown {
  if (typeof value === 'string') return maskManifestText(value);
  if (Array.isArray(value)) {
    const items = value.map(maskSecrets);
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (!isMap(value)) return value;
  if (hasSecretKind(value) && isMap(value.metadata)) return maskSecret(value, value.metadata);
  return mapValues(value, (item, field) => (holdsValues(value, field) ? masked(item) : maskSecrets(item)));
}

/** Masks each YAML, JSON or CUE document in the text that spells out a Secret. */
export function maskManifestText(text: string): string {
  if (!text.includes('Secret')) return text;
  const documents = text.split(/^(?=---)/m);
  const spellsOutSecret = (document: string): boolean =>
    SECRET_IN_TEXT.test(document) && VALUES_IN_TEXT.test(document);
  const shown = documents.map((document) => (spellsOutSecret(document) ? `${MASK}\n` : document));
  return shown.join('') === `${MASK}\n` ? MASK : shown.join('');
}

/** Whether a field of this map has a Secret's values. A mere reference to a Secret has no such field. */
export function holdsValues(map: DataMap, field: string): boolean {
  if (field === 'stringData') return true;
  // Kustomize and Flux name the object that a patch applies to beside the patch.
  if (field === 'patch') return stringAt(map, ['target', 'kind']) === 'Secret';
  return hasSecretKind(map) && VALUES_FIELD.test(field);
}

function hasSecretKind({ kind }: DataMap): boolean {
  return typeof kind === 'string' && kind.toLowerCase() === 'secret';
}

function maskSecret(secret: DataMap, metadata: DataMap): DataMap {
  // Custom kinds named Secret, such as Crossplane's, describe a secret that is kept elsewhere.
  const isCustomKind = groupOf(stringAt(secret, ['apiVersion']) ?? '').includes('.');
  return mapValues(secret, (value, field) => {
    if (field === 'metadata') return maskMetadata(metadata);
    if (isCustomKind && (field === 'spec' || field === 'status')) return maskSecrets(value);
    return shownIf(OPEN_FIELDS.has(field), value);
  });
}

function maskMetadata(metadata: DataMap): DataMap {
  return mapValues(metadata, (value, field) => {
    if (field === 'labels' && isMap(value)) return mapValues(value, (label) => shownIf(true, label));
    if (field === 'annotations' && isMap(value)) {
      return mapValues(value, (text, key) => shownIf(isOpenAnnotation(key), text));
    }
    return OPEN_METADATA.has(field) ? value : masked(value);
  });
}

function isOpenAnnotation(key: string): boolean {
  return OPEN_ANNOTATION_PREFIXES.has(key.slice(0, key.indexOf('/')));
}

/** A map in place of a scalar comes from a wrong indent, so it may be the Secret's data. */
function shownIf(isOpen: boolean, value: unknown): unknown {
  return isOpen && typeof value !== 'object' ? value : masked(value);
}

function masked(values: unknown): unknown {
  if (isMap(values)) return mapValues(values, () => MASK);
  return values === undefined || values === null ? values : MASK;
}

/** Returns the same map if no value changes. */
function mapValues(map: DataMap, change: (value: unknown, key: string) => unknown): DataMap {
  let result = map;
  for (const key of Object.keys(map)) {
    const changed = change(map[key], key);
    if (changed === map[key]) continue;
    if (result === map) result = { ...map };
    setOwn(result, key, changed);
  }
  return result;
}

export function withoutCopyAnnotations(object: KubeObject): KubeObject {
  if (!object.metadata.annotations) return object;
  const annotations = Object.entries(object.metadata.annotations);
  const kept = annotations.filter(([key]) => !COPY_ANNOTATION.test(key));
  if (kept.length === annotations.length) return object;
  return { ...object, metadata: { ...object.metadata, annotations: Object.fromEntries(kept) } };
}
