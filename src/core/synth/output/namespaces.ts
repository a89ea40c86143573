import { isMap, stringAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import { type AppFile, yamlFile } from './file.js';

export interface NamespaceRules {
  /** For namespaced objects that name none. */
  namespace?: string;
  /** Takes the namespace off cluster-scoped kinds. */
  stripClusterNamespaces?: boolean;
}

function isObject(value: unknown): value is KubeObject {
  return isMap(value) && isMap(value.metadata) && stringAt(value, ['apiVersion']) !== undefined;
}

/** A file in which no namespace changes keeps its exact bytes. */
export function withNamespaces(files: readonly AppFile[], rules: NamespaceRules): AppFile[] {
  const scopes = new Scopes(
    files.flatMap(({ documents }) => documents.map(({ value }) => value)).filter(isObject),
  );

  function placed(value: unknown): unknown {
    if (!isObject(value)) return value;
    const { namespace, ...others } = value.metadata;
    if (scopes.namespaceOf(value) === '') {
      return namespace && rules.stripClusterNamespaces ? { ...value, metadata: others } : value;
    }
    if (namespace || !rules.namespace) return value;
    return { ...value, metadata: { ...others, namespace: rules.namespace } };
  }

  return files.map((file) => {
    const documents = file.documents.map((document) => ({ ...document, value: placed(document.value) }));
    if (documents.every(({ value }, index) => value === file.documents[index]?.value)) return file;
    return yamlFile({ outdir: file.outdir, name: file.name, documents });
  });
}
