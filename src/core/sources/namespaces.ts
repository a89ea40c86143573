import type { SourcedObject } from '../objects/object.js';
import { Scopes } from '../objects/scope.js';

/** Puts the namespaced objects that name no namespace in this one. */
export function inNamespace(
  objects: readonly SourcedObject[],
  namespace: string | undefined,
): SourcedObject[] {
  const scopes = new Scopes(objects.map(({ object }) => object));
  return objects.map((sourced) => {
    const { object } = sourced;
    if (!namespace || object.metadata.namespace || scopes.namespaceOf(object) === '') return sourced;
    return { ...sourced, object: { ...object, metadata: { ...object.metadata, namespace } } };
  });
}
