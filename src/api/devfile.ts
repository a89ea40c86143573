import { openDevfile, type ReadContext } from '../core/devfile/flatten/documents.js';
import { type FlattenOptions, flatten } from '../core/devfile/flatten/flatten.js';
import type { Devfile } from '../core/devfile/model/devfile.js';
import { type RenderOptions, render } from '../core/devfile/render/render.js';
import { validateAll } from '../core/devfile/validate.js';
import type { Problem } from '../core/objects/errors.js';
import type { KubeObject } from '../core/objects/object.js';
import { templateReader } from '../core/sources/devfile/templates.js';

export type { PluginOverrides } from '../core/devfile/model/components.js';
export type { Devfile, ParentOverrides } from '../core/devfile/model/devfile.js';
export type { Problem } from '../core/objects/errors.js';

export interface DevfileOptions {
  /** What a relative `file` starts from. Default: the working folder. */
  cwd?: string;
  /** These win over the devfile's own variables. */
  variables?: Readonly<Record<string, string>>;
  /** Tried in order for a parent that has an `id` and no `registryUrl`. */
  registries?: readonly string[];
  /** Where `kubernetes` parents are read. Default: the current context of the kubeconfig. */
  cluster?: { kubeconfig?: string; context?: string; namespace?: string };
}

/** Flattens a devfile, given as a path, a folder or a URL. Rejects with an error that has all its `problems`. */
export async function flattenDevfile(
  file: string,
  options: DevfileOptions = {},
): Promise<{ devfile: Devfile; warnings: Problem[] }> {
  const main = await openDevfile(file, surroundingsOf(options));
  const { devfile, warnings } = await flatten(main, { ...flattenOptionsOf(options), standalone: true });
  return { devfile, warnings };
}

/** Every error and warning of a devfile and of what it imports. Rejects only if `file` or a cluster cannot be read. */
export async function validateDevfile(file: string, options: DevfileOptions = {}): Promise<Problem[]> {
  const { problems } = await validateAll([file], surroundingsOf(options), flattenOptionsOf(options));
  return problems;
}

/** The Kubernetes objects that run a devfile. */
export async function renderDevfile(
  file: string,
  options: DevfileOptions & RenderOptions = {},
): Promise<{ objects: KubeObject[]; warnings: Problem[] }> {
  const flattened = await flatten(
    await openDevfile(file, surroundingsOf(options)),
    flattenOptionsOf(options),
  );
  const { objects, warnings } = render(flattened.devfile, options);
  return { objects: objects.map(({ object }) => object), warnings: [...flattened.warnings, ...warnings] };
}

function surroundingsOf({ cwd = process.cwd() }: DevfileOptions): ReadContext {
  return { cwd };
}

function flattenOptionsOf({ variables, registries, cluster = {} }: DevfileOptions): FlattenOptions {
  const { namespace, ...connection } = cluster;
  return { variables, registries, readTemplate: templateReader({ namespace, cluster: connection }) };
}
