import { type DefinitionDetails, describeDefinition } from '../core/oam/definitions/describe.js';
import { type Problem, UserError } from '../core/objects/errors.js';
import type { KubeObject } from '../core/objects/object.js';
import { loadCatalog } from '../core/sources/oam/definitions.js';
import { render } from '../core/sources/render.js';
import type { SourceOptions } from '../core/sources/types.js';

export type { DefinitionDetails } from '../core/oam/definitions/describe.js';
export type { Problem } from '../core/objects/errors.js';

export interface OamOptions {
  /** What relative paths start from. Default: the working folder. */
  cwd?: string;
  /** For an app that names none. Default: `default`. */
  namespace?: string;
  /** Files and folders of your own definitions. */
  definitions?: readonly string[];
}

export interface OamResult {
  objects: KubeObject[];
  warnings: Problem[];
}

/** The native objects of an Appfile or Application. Rejects with an error that has all its `problems`. */
export function renderApplication(file: string, options: OamOptions = {}): Promise<OamResult> {
  return load(file, options, {});
}

/** The Application of an Appfile; for v1alpha2, also its HealthScope. Default version: v1beta1. */
export function convertAppfile(
  file: string,
  options: OamOptions & { version?: 'v1beta1' | 'v1alpha2' } = {},
): Promise<OamResult> {
  return load(file, options, { stage: 'application', oamVersion: options.version });
}

/** A type and its parameters, as `def show` gives them. */
export async function describeType(
  name: string,
  options: Omit<OamOptions, 'namespace'> & { kind?: DefinitionDetails['kind'] } = {},
): Promise<DefinitionDetails> {
  const { catalog } = await loadCatalog(options.cwd ?? process.cwd(), options.definitions);
  return describeDefinition(catalog, name, options.kind);
}

async function load(
  file: string,
  { cwd = process.cwd(), namespace, definitions }: OamOptions,
  stage: Pick<SourceOptions, 'stage' | 'oamVersion'>,
): Promise<OamResult> {
  const { oamApps, objects, warnings } = await render({
    files: [file],
    cwd,
    namespace,
    definitions,
    ...stage,
  });
  if (oamApps.length === 0)
    throw new UserError('This is no Appfile or Application.', { code: 'oam/no-app', at: { file } });
  return { objects: objects.map(({ object }) => object), warnings };
}
