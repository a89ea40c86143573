import { type DataMap, isMap } from '../../objects/data.js';
import { type Content, content } from '../model/devfile.js';
import type { Shape } from '../model/shapes.js';
import { setGenerated } from '../places.js';
import { quote } from '../report.js';

/** A top-level list or map. An override must name one of its keys, and two files may not define the same key. */
export interface Section {
  name: string;
  /** `starter project` for `starterProjects`. */
  noun: string;
}

export interface ListSection extends Section {
  key: string;
  item: Shape;
}

export interface Element {
  value: DataMap;
  section: ListSection;
  /** How messages name the element, such as `component "runtime"`. */
  title: string;
}

const fields = Object.entries<Shape>(content.fields);

/** The noun for one entry of the field `name`. */
export function nounOf(name: string): string {
  if (name === 'env') return 'environment variable';
  return name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/s$/, '');
}

export const MAP_SECTIONS: readonly Section[] = fields
  .filter(([, shape]) => shape.kind === 'map')
  .map(([name]) => ({ name, noun: nounOf(name) }));

export const LIST_SECTIONS: readonly ListSection[] = fields.flatMap(([name, shape]) =>
  shape.kind === 'list' && shape.key ? [{ name, noun: nounOf(name), key: shape.key, item: shape.item }] : [],
);

export function itemsIn(collection: DataMap, section: Section): DataMap[] {
  const items = collection[section.name];
  return Array.isArray(items) ? items.filter(isMap) : [];
}

export function entriesIn(collection: DataMap, section: Section): DataMap {
  const entries = collection[section.name];
  return isMap(entries) ? entries : {};
}

export function elementsOf(collection: Content): Element[] {
  return LIST_SECTIONS.flatMap((section) =>
    itemsIn(collection, section).map((value) => {
      return { value, section, title: `${section.noun} ${quote(String(value[section.key]))}` };
    }),
  );
}

/** Records a fact about flattening in an element's attributes. */
export function annotate(element: DataMap, key: string, value: string): void {
  if (!isMap(element.attributes)) setGenerated(element, 'attributes', {}, 'flattening');
  setGenerated(element.attributes as DataMap, key, value, 'flattening');
}
