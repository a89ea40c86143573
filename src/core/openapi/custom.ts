import { isMap, listAt, stringAt, valueAt } from '../objects/data.js';
import { groupOf, type KubeObject } from '../objects/object.js';
import { definedKind } from '../objects/scope.js';
import { readSchema } from './read-schema.js';
import type { Schema } from './schema.js';

/** One version of a kind that a CustomResourceDefinition defines. */
export interface CustomKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly schema?: Schema;
  readonly isServed: boolean;
  readonly isDeprecated: boolean;
  /** With a status subresource, the server ignores the `status` of an object that is applied. */
  readonly hasStatusSubresource: boolean;
}

/** The kinds that the CustomResourceDefinitions among some objects define. */
export class CustomKinds {
  readonly #versions = new Map<string, CustomKind[]>();

  /** Of two definitions of one kind, the later counts. */
  constructor(objects: Iterable<KubeObject>) {
    for (const object of objects) {
      if (object.kind !== 'CustomResourceDefinition' || object.apiVersion !== 'apiextensions.k8s.io/v1')
        continue;
      const { group, kind } = definedKind(object);
      const versions = listAt(object, ['spec', 'versions']).map((version) => versionOf(group, kind, version));
      if (versions.length > 0) this.#versions.set(`${group}/${kind}`, versions);
    }
  }

  /** Every version of a kind, served or not. It is empty for a kind with no definition. */
  versionsOf(group: string, kind: string): readonly CustomKind[] {
    return this.#versions.get(`${group}/${kind}`) ?? [];
  }

  find(apiVersion: string, kind: string): CustomKind | undefined {
    return this.versionsOf(groupOf(apiVersion), kind).find((version) => version.apiVersion === apiVersion);
  }
}

function versionOf(group: string, kind: string, version: unknown): CustomKind {
  let schema: Schema | undefined;
  const written = valueAt(version, ['schema', 'openAPIV3Schema']);
  return {
    apiVersion: `${group}/${stringAt(version, ['name'])}`,
    kind,
    // A cluster has many large definitions, and few of them are needed.
    get schema() {
      schema ??= isMap(written) ? readSchema(written) : undefined;
      return schema;
    },
    isServed: valueAt(version, ['served']) === true,
    isDeprecated: valueAt(version, ['deprecated']) === true,
    hasStatusSubresource: isMap(valueAt(version, ['subresources', 'status'])),
  };
}
