/** What the admission checks know of the API server whose verdict they predict. */
import { UserError } from '../../objects/errors.js';
import { schemaIndex } from '../../openapi/built-in.js';
import { CustomKinds } from '../../openapi/custom.js';
import type { CheckContext } from '../types.js';

/** 34 for `1.34`, `v1.34.3` or `v1.34.3-eks-1a2b3c`. */
export function minorVersionOf({ kubernetesVersion }: CheckContext): number {
  const { newest } = schemaIndex();
  if (kubernetesVersion === undefined) return newest;
  const minor = /^v?1\.(\d+)(?:$|[.+-])/.exec(kubernetesVersion)?.[1];
  if (minor !== undefined) return Number(minor);
  throw new UserError(`"${kubernetesVersion}" is not a Kubernetes version.`, {
    code: 'api/bad-version',
    next: `Write it like 1.${newest}.`,
  });
}

/** A definition in the sources is about to be applied, so it counts before `--crds` and the cluster's. */
export function customKindsOf({ graph, crds = [] }: CheckContext): CustomKinds {
  const definitions = graph.nodes().filter(({ kind }) => kind === 'CustomResourceDefinition');
  return new CustomKinds([
    ...definitions.filter(({ live }) => live).map(({ object }) => object),
    ...crds,
    ...definitions.filter(({ live }) => !live).map(({ object }) => object),
  ]);
}
