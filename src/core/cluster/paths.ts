import { UserError } from '../objects/errors.js';
import type { ApiResource } from './discovery.js';

/** The URL path of a kind's objects in one namespace, or in all when `namespace` is empty. */
export function collectionPath(
  { group, apiVersion, plural, namespaced }: ApiResource,
  namespace = '',
): string {
  const root = `${group ? '/apis' : '/api'}/${apiVersion}`;
  return namespaced && namespace ? `${root}/namespaces/${segment(namespace)}/${plural}` : `${root}/${plural}`;
}

export function objectPath(resource: ApiResource, namespace: string, name: string): string {
  return `${collectionPath(resource, namespace)}/${segment(name)}`;
}

/** The server decodes a path before it routes it, so escaping alone would let a name address another object. */
export function isPathSegment(name: string): boolean {
  return !['', '.', '..'].includes(name) && !/[/%\p{Surrogate}]/u.test(name);
}

function segment(name: string): string {
  if (!isPathSegment(name)) {
    throw new UserError(`"${name}" cannot be the name of an object or a namespace.`, {
      code: 'cluster/invalid-name',
      next: 'Use a name that is not empty, "." or "..", and has no "/" or "%".',
    });
  }
  return encodeURIComponent(name);
}
