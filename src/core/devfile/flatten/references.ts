import { type DataMap, isMap, listAt, valueAt } from '../../objects/data.js';
import { checkSchema } from '../content/check.js';
import type { ImportKind } from '../content/override.js';
import { importParts } from '../model/common.js';
import { plugin } from '../model/components.js';
import { type Devfile, type Import, parent } from '../model/devfile.js';
import type { SchemaVersion } from '../model/editions.js';
import { isIn } from '../model/inspect.js';
import { copyEntry, placeOf, withPlace } from '../places.js';
import type { Document } from './documents.js';

export const IMPORT_MEMBERS = Object.keys(importParts.members);
const LOCATING_FIELDS = [...IMPORT_MEMBERS, ...Object.keys(importParts.fields)];

/** Files that replace the main devfile's references. Plugins are matched to its plugin components in order. */
export interface SuppliedFiles {
  parent?: Document;
  plugins?: readonly Document[];
}

/** A parent or plugin to import. */
export interface ImportRequest {
  kind: ImportKind;
  /** Its location, and the overrides to apply to it. */
  reference?: Import;
  supplied?: Document;
}

export function importsOf(file: Partial<Devfile>, supplied: SuppliedFiles): ImportRequest[] {
  const plugins = (file.components ?? []).flatMap((component) => component.plugin ?? []);
  return pairUp(file.parent ?? undefined, plugins, supplied);
}

/** The imports that can still be followed from a file with schema errors, so that their errors are reported too. */
export function importsOfFaulty(
  file: DataMap,
  version: SchemaVersion,
  supplied: SuppliedFiles,
): ImportRequest[] {
  const components = isIn(version, plugin) ? listAt(file, ['components']) : [];
  const plugins = components.map((component) => valueAt(component, ['plugin'])).filter(isMap);
  return pairUp(isMap(file.parent) ? file.parent : undefined, plugins, supplied)
    .map((request) => ({ ...request, reference: soundPartOf(request, version) }))
    .filter((request) => request.reference ?? request.supplied);
}

function pairUp(
  ofParent: Import | undefined,
  ofPlugins: readonly Import[],
  supplied: SuppliedFiles,
): ImportRequest[] {
  const request: ImportRequest[] = [];
  if (ofParent ?? supplied.parent)
    request.push({ kind: 'parent', reference: ofParent, supplied: supplied.parent });
  const { plugins = [] } = supplied;
  for (let index = 0; index < Math.max(ofPlugins.length, plugins.length); index++) {
    request.push({ kind: 'plugin', reference: ofPlugins[index], supplied: plugins[index] });
  }
  return request;
}

/** Uses the reference if it is valid. Otherwise it tries the reference without its overrides. */
function soundPartOf({ kind, reference = {} }: ImportRequest, version: SchemaVersion): Import | undefined {
  const bare = withPlace(placeOf(reference), {});
  for (const name of LOCATING_FIELDS) if (name in reference) copyEntry(bare, reference, name);
  const shape = kind === 'parent' ? parent : plugin;
  return [reference, bare].find((part) => !checkSchema(part, shape, version).hasErrors);
}
