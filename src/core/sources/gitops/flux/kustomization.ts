import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isMap, stringAt, valueAt } from '../../../objects/data.js';
import { isFolder } from '../../../objects/folders.js';
import { type KubeObject, originOf, type SourcedObject } from '../../../objects/object.js';
import { buildKustomization } from '../../kustomize/build.js';
import { findKustomization } from '../../kustomize/references.js';
import { type Located, textOrNone } from '../../located.js';
import type { Rendered } from '../../types.js';
import { filesBelow } from '../folders.js';
import { checkOut } from '../repository.js';
import type { Controller, Reference } from '../types.js';
import { BOOTSTRAP_NAME, gitPathOf, referenceIn } from './sources.js';
import { substitute, substitutionSources } from './substitute.js';

/** Fields that mean the same in a Flux Kustomization as in a kustomization file. */
const PASSED_ON = ['namePrefix', 'nameSuffix', 'patches', 'images', 'components'];
const OBJECT_START = /^(apiVersion|kind) *:|"apiVersion" *:/m;

export const kustomization: Controller = {
  expect: ({ object }) => ({ namespace: stringAt(object, ['spec', 'targetNamespace']) }),
  needs: (object) => [sourceOf(object), ...substitutionSources(object)].filter((each) => !isGiven(each)),
  destination: remoteClusterOf,

  async render(source, scope) {
    const { object } = source;
    const field = ['spec', 'path'];
    const reference = sourceOf(object);
    const { folder } = await checkOut(
      gitPathOf(reference, stringAt(object, field) ?? '.', scope),
      source,
      field,
      scope,
    );
    const build = { folder, at: originOf(source, field), additions: additionsOf(source, folder) };
    const built = await buildKustomization(build, scope.context);
    return { ...built, objects: built.objects.map((each) => withCommonMetadata(each, object)) };
  },

  finish: (source, rendered, scope): Rendered => substitute(source, rendered, scope),
};

/** The Secret or ConfigMap that says how to reach another cluster stands for that cluster. */
export function remoteClusterOf(object: KubeObject): string | undefined {
  const kubeConfig = valueAt(object, ['spec', 'kubeConfig']);
  return stringAt(kubeConfig, ['secretRef', 'name']) ?? stringAt(kubeConfig, ['configMapRef', 'name']);
}

function sourceOf(object: KubeObject): Reference {
  return referenceIn(valueAt(object, ['spec', 'sourceRef']), object);
}

/** These need not be among the objects for their folders to be found. */
function isGiven({ kind, name }: Reference): boolean {
  return kind === 'ExternalArtifact' || (kind.endsWith('Repository') && name === BOOTSTRAP_NAME);
}

function additionsOf(source: SourcedObject, folder: string): Located {
  const spec = (field: string): unknown => valueAt(source.object, ['spec', field]) ?? undefined;
  const value = Object.fromEntries(PASSED_ON.map((field) => [field, spec(field)]));
  if (spec('ignoreMissingComponents') && Array.isArray(value.components)) {
    value.components = value.components.filter((path) => existsSync(join(folder, String(path))));
  }
  const resources = findKustomization(folder) ? undefined : resourcesIn(folder);
  return {
    value: { ...value, namespace: spec('targetNamespace'), resources },
    locate([field = '', ...rest]) {
      if (field === 'resources') return originOf(source, ['spec', 'path']);
      return originOf(source, ['spec', field === 'namespace' ? 'targetNamespace' : field, ...rest]);
    },
  };
}

/** What Flux lists in the kustomization that it makes for a folder that has none. */
function resourcesIn(folder: string): string[] {
  if (!isFolder(folder)) return [];
  return filesBelow(folder, 'flux').filter((name) => {
    const path = join(folder, name);
    return isFolder(path) || (/\.ya?ml$/.test(name) && OBJECT_START.test(textOrNone(path)));
  });
}

/** Unlike Kustomize's `commonLabels`, these reach no selector or Pod template. */
export function withCommonMetadata(sourced: SourcedObject, owner: KubeObject): SourcedObject {
  const common = valueAt(owner, ['spec', 'commonMetadata']);
  if (!isMap(common)) return sourced;
  const metadata = { ...sourced.object.metadata };
  for (const field of ['labels', 'annotations'] as const) {
    const added = common[field];
    if (isMap(added)) metadata[field] = { ...metadata[field], ...(added as Record<string, string>) };
  }
  return { ...sourced, object: { ...sourced.object, metadata } };
}
