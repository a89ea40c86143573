import { isMap } from './data.js';
import type { KubeObject } from './object.js';

export const MASK = '***';

/** These hold a copy of the whole object, a Secret's values included. */
const COPY_ANNOTATION = /(^|\/)last-applied-configuration$|^kapp\.k14s\.io\/original$/;

export function isSecret(object: KubeObject): boolean {
  return object.kind === 'Secret' && object.apiVersion === 'v1';
}

/** The object as it may be shown or stored: a Secret keeps its keys but not its values. Never mutates. */
export function withoutSecrets(object: KubeObject): KubeObject {
  const shown = withoutCopyAnnotations(object);
  if (!isSecret(object)) return shown;
  const masked = { ...shown };
  for (const field of ['data', 'stringData']) {
    const values = object[field];
    if (isMap(values)) masked[field] = Object.fromEntries(Object.keys(values).map((key) => [key, MASK]));
    else if (values !== undefined && values !== null) masked[field] = MASK;
  }
  return masked;
}

function withoutCopyAnnotations(object: KubeObject): KubeObject {
  if (!object.metadata.annotations) return object;
  const annotations = Object.entries(object.metadata.annotations);
  const kept = annotations.filter(([key]) => !COPY_ANNOTATION.test(key));
  if (kept.length === annotations.length) return object;
  return { ...object, metadata: { ...object.metadata, annotations: Object.fromEntries(kept) } };
}
