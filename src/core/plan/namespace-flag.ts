import type { ClusterReader } from '../cluster/types.js';
import { groupBy } from '../objects/collections.js';
import { type Problem, throwIfErrors } from '../objects/errors.js';
import { nameOf, originOf, type SourcedObject } from '../objects/object.js';
import { Scopes } from '../objects/scope.js';
import { shortList } from '../objects/wording.js';
import type { Bundle } from '../sources/types.js';

const OBJECTS_NAMED = 3;

/** These are given the namespace when they are rendered, so an object that they put elsewhere is meant to be there. */
const KINDS_TOLD_THE_NAMESPACE = new Set(['helm', 'oam']);

/** Refuses, as kubectl does, an object that names another namespace than the one given with `-n`. */
export async function checkNamespaceFlag(
  bundle: Bundle,
  namespace: string,
  cluster: ClusterReader,
): Promise<void> {
  const objects = objectsAsWritten(bundle);
  const scopes = (await cluster.discover()).scopes(new Scopes(bundle.objects.map(({ object }) => object)));
  const byNamespace = groupBy(objects, ({ object }) => scopes.namespaceOf(object, namespace) || namespace);
  byNamespace.delete(namespace);
  throwIfErrors([...byNamespace].map(([named, elsewhere]) => contradiction(namespace, named, elsewhere)));
}

function objectsAsWritten({ environment: { sources }, resources }: Bundle): SourcedObject[] {
  const objects = resources.map(({ source }) => source);
  const others = sources.filter(({ kind }) => !KINDS_TOLD_THE_NAMESPACE.has(kind.name));
  if (others.length === sources.length) return objects;
  const files = new Set(others.map(({ name }) => name));
  return objects.filter(({ origin }) => files.has(origin.file ?? '') && !origin.component);
}

function contradiction(given: string, named: string, objects: readonly SourcedObject[]): Problem {
  const names = objects.map(({ object }) => `${object.kind}/${nameOf(object)}`);
  return {
    severity: 'error',
    code: 'up/other-namespace',
    message: `The command says -n ${given}, but the sources put ${shortList(names, OBJECTS_NAMED)} into "${named}".`,
    at: objects[0] && originOf(objects[0], ['metadata', 'namespace']),
    next: `Take metadata.namespace out of the sources. If the app spans namespaces, leave out -n, and write \`namespace: ${given}\` in keelson.yaml.`,
  };
}
