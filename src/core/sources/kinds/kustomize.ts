import { basename, dirname, relative } from 'node:path';
import { isFolder } from '../../objects/folders.js';
import type { SourcedObject } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import { KUSTOMIZATION_NAMES } from '../../project/conventions.js';
import { claimsOfKustomization, findKustomization } from '../kustomize/references.js';
import { renderEach } from '../merge.js';
import type { Claims, RenderContext, Rendered, Source, SourceKind } from '../types.js';
import { orUnseen } from '../unseen.js';

export const kustomize: SourceKind = {
  name: 'kustomize',
  ownsPath: (path, isAFolder) =>
    isAFolder ? findKustomization(path) !== undefined : KUSTOMIZATION_NAMES.includes(basename(path)),
  claims: async (source) => claimsOf(source),
  render: (sources, context) => renderEach(sources, (source) => renderSource(folderOf(source), context)),
};

/** Finding the environments asks for a source's claims several times. Each scan makes new sources. */
const knownClaims = new WeakMap<Source, Claims>();

function claimsOf(source: Source): Claims {
  const claims = knownClaims.get(source) ?? claimsOfKustomization(folderOf(source));
  knownClaims.set(source, claims);
  return claims;
}

function folderOf({ path = '' }: Source): string {
  return isFolder(path) ? path : dirname(path);
}

function renderSource(folder: string, context: RenderContext): Promise<Rendered> {
  const at = { file: relative(context.cwd, findKustomization(folder) ?? folder) };
  return orUnseen({ what: 'The kustomization', at }, async () => {
    const { buildKustomization } = await import('../kustomize/build.js');
    const rendered = await buildKustomization({ folder, at }, context);
    return { ...rendered, namespace: soleNamespace(rendered.objects) };
  });
}

/** An overlay that keeps to one namespace has its ledger there, apart from those of the other overlays. */
function soleNamespace(objects: readonly SourcedObject[]): string | undefined {
  const scopes = new Scopes(objects.map(({ object }) => object));
  const namespaced = objects.filter(({ object }) => scopes.namespaceOf(object) !== '');
  const [only, ...others] = new Set(namespaced.map(({ object }) => object.metadata.namespace));
  return others.length === 0 ? only : undefined;
}
