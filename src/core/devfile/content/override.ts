import { type DataMap, getOwn, isMap } from '../../objects/data.js';
import type { Origin } from '../../objects/origin.js';
import { type Content, content } from '../model/devfile.js';
import { isEmpty, membersOf } from '../model/inspect.js';
import type { Shape, StructShape } from '../model/shapes.js';
import { at, copyEntry, placeOf, withPlace } from '../places.js';
import { quote, type Report } from '../report.js';
import { mergeKeyed } from './keyed-list.js';
import { entriesIn, itemsIn, LIST_SECTIONS, MAP_SECTIONS, type Section } from './sections.js';

export type ImportKind = 'parent' | 'plugin';

/** Applies a parent's or plugin's overrides to `base`, in place. Reports entries that the base does not have. */
export function applyOverrides(base: Content, overrides: DataMap, kind: ImportKind, report: Report): void {
  mergeStruct(base, onlyExisting(base, overrides, kind, report), content, report);
}

function onlyExisting(base: DataMap, overrides: DataMap, kind: ImportKind, report: Report): DataMap {
  function exists(
    section: Section,
    name: string,
    known: Set<string>,
    where: () => Origin | undefined,
  ): boolean {
    if (known.has(name)) return true;
    report.error('override-unknown', {
      message: `The ${kind} has no ${section.noun} ${quote(name)} to override.`,
      at: where(),
      next: report.suggest(name, () => known) ?? `To add it, move it to the devfile's own ${section.name}.`,
    });
    return false;
  }

  const patch: DataMap = {};
  for (const section of MAP_SECTIONS) {
    const known = new Set(Object.keys(entriesIn(base, section)));
    const entries = entriesIn(overrides, section);
    const kept: DataMap = {};
    for (const name of Object.keys(entries)) {
      if (exists(section, name, known, () => at(entries, name, 'key'))) copyEntry(kept, entries, name);
    }
    if (Object.keys(kept).length > 0) patch[section.name] = kept;
  }
  for (const section of LIST_SECTIONS) {
    const known = new Set(itemsIn(base, section).map((item) => String(item[section.key])));
    const kept = itemsIn(overrides, section).filter((item) => {
      return exists(section, String(item[section.key]), known, () => at(item, section.key));
    });
    if (kept.length > 0) patch[section.name] = kept;
  }
  return patch;
}

/** `key` is the field that matched the two items. It keeps the place where the base defined it. */
function mergeStruct(
  base: DataMap,
  patch: DataMap,
  shape: StructShape,
  report: Report,
  key?: string,
): DataMap {
  const [chosen] = membersOf(patch, shape);
  if (chosen) for (const member of membersOf(base, shape)) if (member !== chosen) delete base[member];
  for (const [name, change] of Object.entries(patch)) {
    const field = getOwn(shape.fields, name);
    if (!field || name === key) continue;
    if (field.kind === 'map' && isMap(change) && isEmpty(base[name])) {
      base[name] = mergeMap(withPlace(placeOf(change), {}), change);
    } else if (isEmpty(base[name])) {
      copyEntry(base, patch, name);
    } else if (isEmpty(change)) {
      report.warn('empty-override', {
        message: `An override cannot clear ${name}, so the inherited value stays.`,
        at: at(patch, name, 'key'),
        next: 'Give it a value, or remove it.',
      });
    } else {
      mergeField(base, patch, name, field, report);
    }
  }
  return base;
}

function mergeField(base: DataMap, patch: DataMap, name: string, shape: Shape, report: Report): void {
  const [inherited, change] = [base[name], patch[name]];
  if (shape.kind === 'struct' && isMap(inherited) && isMap(change)) {
    mergeStruct(inherited, change, shape, report);
  } else if (shape.kind === 'map' && isMap(inherited) && isMap(change)) {
    mergeMap(inherited, change);
  } else if (shape.kind === 'list' && shape.key && shape.item.kind === 'struct') {
    const itemShape = shape.item;
    base[name] = mergeKeyed(inherited as DataMap[], change as DataMap[], shape.key, (item, itemChange) =>
      item ? mergeStruct(item, itemChange, itemShape, report, shape.key) : itemChange,
    );
  } else {
    copyEntry(base, patch, name);
  }
}

/** Merges only the top level: a key's value is replaced whole, and null removes the key. */
function mergeMap(base: DataMap, patch: DataMap): DataMap {
  for (const [key, change] of Object.entries(patch)) {
    if (change === null) delete base[key];
    else copyEntry(base, patch, key);
  }
  return base;
}
