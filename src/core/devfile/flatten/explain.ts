import { getOwn, isMap, stringAt } from '../../objects/data.js';
import { describePath, type Origin } from '../../objects/origin.js';
import { type Devfile, devfile } from '../model/devfile.js';
import type { Shape } from '../model/shapes.js';
import { type Place, placeOf } from '../places.js';

/** One value of a flattened devfile, and either where it was written or what else set it. */
export interface FieldSource {
  /** Such as `components[runtime].container.image`. */
  field: string;
  value: unknown;
  at?: Origin;
  setBy?: string;
}

export function explain(flattened: Partial<Devfile>): FieldSource[] {
  return Object.entries(flattened).flatMap(([key, value]) =>
    sourcesIn(value, getOwn<Shape>(devfile.fields, key), key, placeOf(flattened, key)),
  );
}

/** A value that the model does not describe, such as an attribute, is listed as one field. */
function sourcesIn(value: unknown, shape: Shape | undefined, field: string, place?: Place): FieldSource[] {
  if (shape?.kind === 'list' && Array.isArray(value)) {
    return value.flatMap((item, index) => {
      const name = (shape.key && stringAt(item, [shape.key])) || index;
      return sourcesIn(item, shape.item, `${field}[${name}]`, placeOf(value, index));
    });
  }
  if (shape && isMap(value) && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, entry]) => {
      const inner = shape.kind === 'struct' ? getOwn(shape.fields, key) : undefined;
      const step = describePath([key]);
      return sourcesIn(entry, inner, step === key ? `${field}.${key}` : field + step, placeOf(value, key));
    });
  }
  const source = place?.setBy ? { setBy: place.setBy } : { at: place?.source.locate(place.path) };
  return [{ field, value, ...source }];
}
