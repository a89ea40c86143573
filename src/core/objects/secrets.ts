import { isMap } from './data.js';
import type { KubeObject } from './object.js';

export const MASK = '***';

/** These hold a copy of the whole object, a Secret's values included. */
const COPY_ANNOTATION = /(^|\/)last-applied-configuration$|^kapp\.k14s\.io\/original$/;

/** Never masked. `spec` and `status` belong to the kinds named Secret in other API groups. */
const OPEN_FIELDS = new Set(['apiVersion', 'kind', 'metadata', 'type', 'immutable', 'spec', 'status']);

export function isSecret(object: KubeObject): boolean {
  return object.kind === 'Secret' && object.apiVersion === 'v1';
}

/** The object as it may be shown or stored: a Secret keeps its keys but not its values. Never mutates. */
export function withoutSecrets(object: KubeObject): KubeObject {
  const shown = withoutCopyAnnotations(object);
  // A typo in the kind, the apiVersion or the name of a field must not give the values away.
  if (object.kind.toLowerCase() !== 'secret') return shown;
  const fields = Object.entries(shown).filter(([field]) => !OPEN_FIELDS.has(field));
  return { ...shown, ...Object.fromEntries(fields.map(([field, values]) => [field, masked(values)])) };
}

function masked(values: unknown): unknown {
  if (isMap(values)) return Object.fromEntries(Object.keys(values).map((key) => [key, MASK]));
  return values === undefined || values === null ? values : MASK;
}

function withoutCopyAnnotations(object: KubeObject): KubeObject {
  if (!object.metadata.annotations) return object;
  const annotations = Object.entries(object.metadata.annotations);
  const kept = annotations.filter(([key]) => !COPY_ANNOTATION.test(key));
  if (kept.length === annotations.length) return object;
  return { ...object, metadata: { ...object.metadata, annotations: Object.fromEntries(kept) } };
}
