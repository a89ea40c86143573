import { getOwn, isMap } from '../../objects/data.js';
import type { Origin } from '../../objects/origin.js';
import { inside, type Spot, spotOfItem } from '../content/spots.js';
import { type Devfile, devfile } from '../model/devfile.js';
import type { Shape } from '../model/shapes.js';
import { placeOf } from '../places.js';

/** One value of a flattened devfile, and either where it was written or what else set it. */
export interface FieldSource {
  field: string;
  value: unknown;
  at?: Origin;
  setBy?: string;
}

export function explain(flattened: Partial<Devfile>): FieldSource[] {
  return Object.entries(flattened).flatMap(([key, value]) =>
    sourcesIn(value, getOwn<Shape>(devfile.fields, key), { holder: flattened, key, label: key }),
  );
}

/** What the model does not describe, such as the value of an attribute, is set whole and so listed whole. */
function sourcesIn(value: unknown, shape: Shape | undefined, spot: Spot): FieldSource[] {
  if (shape?.kind === 'list' && Array.isArray(value)) {
    return value.flatMap((item, index) =>
      sourcesIn(item, shape.item, spotOfItem(value, index, shape, spot.label)),
    );
  }
  if (shape && isMap(value) && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, entry]) => {
      const field = shape.kind === 'struct' ? getOwn(shape.fields, key) : undefined;
      return sourcesIn(entry, field, { holder: value, key, label: inside(spot.label, key) });
    });
  }
  const place = placeOf(spot.holder, spot.key);
  const source = place?.setBy ? { setBy: place.setBy } : { at: place?.source.locate(place.path) };
  return [{ field: spot.label, value, ...source }];
}
