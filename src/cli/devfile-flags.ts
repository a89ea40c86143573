import { Flags, type Interfaces } from '@oclif/core';
import type { ReadContext } from '../core/devfile/flatten/documents.js';
import type { FlattenOptions } from '../core/devfile/flatten/flatten.js';
import { templateReader } from '../core/sources/devfile/templates.js';
import { clusterFlags, devfileFlags, parseAssignments, registryToken } from './flags.js';

export const flattenFlags = {
  ...devfileFlags,
  namespace: Flags.string({
    char: 'n',
    summary: "Namespace for a kubernetes parent that names none. Default: the kubeconfig's.",
    helpValue: 'NAME',
    helpGroup: 'CLUSTER',
  }),
  ...clusterFlags,
};

export function flattenOptions(
  flags: Partial<Interfaces.InferredFlags<typeof flattenFlags>>,
): FlattenOptions {
  const { namespace, kubeconfig, context } = flags;
  return {
    variables: parseAssignments('var', flags.var),
    registries: flags.registry,
    registryToken: registryToken(),
    readTemplate: templateReader({ namespace, cluster: { kubeconfig, context } }),
  };
}

/** Standard input is touched only when one of `names` asks for it. */
export function surroundingsFor(names: readonly (string | undefined)[]): ReadContext {
  return {
    cwd: process.cwd(),
    stdin: names.includes('-') && !process.stdin.isTTY ? process.stdin : undefined,
  };
}
