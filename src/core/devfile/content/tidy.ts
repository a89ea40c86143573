import { type DataMap, getOwn, isMap } from '../../objects/data.js';
import { devfile } from '../model/devfile.js';
import type { SchemaVersion } from '../model/editions.js';
import { eachStruct, fieldsIn, isEmpty } from '../model/inspect.js';
import type { Shape } from '../model/shapes.js';
import { setGenerated } from '../places.js';

/** Removes empty optional fields, and returns whether it removed any. `volume: {}` stays: it selects a member. */
export function dropEmptyFields(value: DataMap): boolean {
  let dropped = false;
  eachStruct(value, devfile, (struct, shape) => {
    if (shape.open) return;
    for (const name of Object.keys(struct)) {
      const field = getOwn(shape.fields, name);
      if (!field || !saysNothing(struct[name], field)) continue;
      delete struct[name];
      dropped = true;
    }
  });
  return dropped;
}

function saysNothing(value: unknown, field: Shape): boolean {
  if (field.required) return value === null;
  return isEmpty(value) || (field.kind === 'map' && isMap(value) && Object.keys(value).length === 0);
}

/** Call this only after flattening. A default that is filled in earlier would overwrite an inherited value. */
export function fillDefaults(value: DataMap, version: SchemaVersion): void {
  eachStruct(value, devfile, (struct, shape) => {
    for (const { name, field } of fieldsIn(version, shape).defaulted) {
      if (name in struct) continue;
      const fallback = typeof field.default === 'function' ? field.default(struct) : field.default;
      setGenerated(struct, name, fallback, 'default');
    }
  });
}
