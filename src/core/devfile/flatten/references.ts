import { type DataMap, isMap, listAt, valueAt } from '../../objects/data.js';
import { checkSchema } from '../content/check.js';
import type { ImportKind } from '../content/override.js';
import { importParts } from '../model/common.js';
import { plugin } from '../model/components.js';
import { type Devfile, type Import, parent } from '../model/devfile.js';
import type { SchemaVersion } from '../model/editions.js';
import { isIn } from '../model/inspect.js';
import { adopt, madeFrom, placeOf } from '../places.js';
import type { Document } from './documents.js';

export const IMPORT_MEMBERS = Object.keys(importParts.members);
const LOCATING_FIELDS = [...IMPORT_MEMBERS, ...Object.keys(importParts.fields)];

/** Files that stand in for the main devfile's references. Plugins pair with its plugin components in order. */
export interface Supplied {
  parent?: Document;
  plugins?: readonly Document[];
}

/** A parent or plugin to take in. */
export interface Wanted {
  kind: ImportKind;
  /** Where it is, and the overrides for it. */
  reference?: Import;
  supplied?: Document;
}

export function importsOf(file: Partial<Devfile>, supplied: Supplied): Wanted[] {
  const plugins = (file.components ?? []).flatMap((component) => component.plugin ?? []);
  return pairUp(file.parent ?? undefined, plugins, supplied);
}

/** Those that a file with schema faults still leads to. Their own faults belong in the same report. */
export function importsOfFaulty(file: DataMap, version: SchemaVersion, supplied: Supplied): Wanted[] {
  const components = isIn(version, plugin) ? listAt(file, ['components']) : [];
  const plugins = components.map((component) => valueAt(component, ['plugin'])).filter(isMap);
  return pairUp(isMap(file.parent) ? file.parent : undefined, plugins, supplied)
    .map((wanted) => ({ ...wanted, reference: soundPartOf(wanted, version) }))
    .filter((wanted) => wanted.reference ?? wanted.supplied);
}

function pairUp(ofParent: Import | undefined, ofPlugins: readonly Import[], supplied: Supplied): Wanted[] {
  const wanted: Wanted[] = [];
  if (ofParent ?? supplied.parent)
    wanted.push({ kind: 'parent', reference: ofParent, supplied: supplied.parent });
  const { plugins = [] } = supplied;
  for (let index = 0; index < Math.max(ofPlugins.length, plugins.length); index++) {
    wanted.push({ kind: 'plugin', reference: ofPlugins[index], supplied: plugins[index] });
  }
  return wanted;
}

/** The whole reference, or else the reference without its overrides, or else nothing. */
function soundPartOf({ kind, reference = {} }: Wanted, version: SchemaVersion): Import | undefined {
  const bare = madeFrom(placeOf(reference), {});
  for (const name of LOCATING_FIELDS) if (name in reference) adopt(bare, reference, name);
  const shape = kind === 'parent' ? parent : plugin;
  return [reference, bare].find((part) => !checkSchema(part, shape, version).hasErrors);
}
