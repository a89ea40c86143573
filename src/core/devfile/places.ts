import { type DataMap, getOwn, setOwn } from '../objects/data.js';
import type { FieldPath, Origin } from '../objects/origin.js';
import type { YamlDocument } from '../objects/yaml/read.js';

export interface LocalFile {
  path: string;
  /** The path as the user would type it. */
  name: string;
}

/** Where a text came from. Its relative URIs are resolved against this. */
export type Location =
  ({ kind: 'file' } & LocalFile) | { kind: 'url'; url: string } | { kind: 'stdin' | 'registry' | 'cluster' };

export interface Source {
  location: Location;
  locate: YamlDocument['locate'];
}

export interface Place {
  source: Source;
  path: FieldPath;
  /** What set the value, when no author wrote it. */
  setBy?: string;
}

export type Key = string | number;

const NOWHERE: Source = { location: { kind: 'stdin' }, locate: () => ({}) };

// Places are kept beside the data, so that a devfile stays plain JSON while its parts move between files.
const ownPlaces = new WeakMap<object, Place>();
const entryPlaces = new WeakMap<object, Map<Key, Place>>();

/** Records where each map and list of freshly parsed data was written. */
export function recordPlaces(value: object, source: Source, path: FieldPath = []): void {
  ownPlaces.set(value, { source, path });
  const isList = Array.isArray(value);
  for (const key of Object.keys(value)) {
    const entry = (value as DataMap)[key];
    if (typeof entry !== 'object' || entry === null) continue;
    recordPlaces(entry, source, path.concat(isList ? Number(key) : key));
  }
}

/** The place of a map or list, or of its entry `key`. */
export function placeOf(collection: object, key?: Key): Place | undefined {
  const own = ownPlaces.get(collection);
  if (key === undefined) return own;
  const entry = getOwn(collection as DataMap, String(key));
  const ofEntry = typeof entry === 'object' && entry !== null ? ownPlaces.get(entry) : undefined;
  return ofEntry ?? entryPlaces.get(collection)?.get(key) ?? (own && { ...own, path: [...own.path, key] });
}

export function at(collection: object, key?: Key, part?: 'key' | 'value'): Origin | undefined {
  const place = placeOf(collection, key);
  return place?.source.locate(place.path, part);
}

export function setPlace(collection: object, key: Key, place: Place | undefined): void {
  if (place)
    entryPlaces.set(collection, (entryPlaces.get(collection) ?? new Map<Key, Place>()).set(key, place));
}

/** Records that a generated value comes from a place in the author's text. */
export function withPlace<T extends object>(place: Place | undefined, made: T): T {
  if (place) ownPlaces.set(made, place);
  return made;
}

/** Copies one entry between maps, with its place. */
export function copyEntry(target: DataMap, from: DataMap, key: string): void {
  setOwn(target, key, getOwn(from, key));
  setPlace(target, key, placeOf(from, key));
}

/** Sets an entry that no author wrote. */
export function setGenerated(target: DataMap, key: string, value: unknown, setBy: string): void {
  const supplied = { source: NOWHERE, path: [], ...placeOf(target), setBy };
  setOwn(target, key, typeof value === 'object' && value !== null ? withPlace(supplied, value) : value);
  setPlace(target, key, supplied);
}
