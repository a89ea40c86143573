import { type DataMap, getOwn, isMap } from '../../objects/data.js';
import { devfile } from '../model/devfile.js';
import type { SchemaVersion } from '../model/editions.js';
import { eachStruct, fieldsIn, isEmpty } from '../model/inspect.js';
import type { Shape } from '../model/shapes.js';
import { supply } from '../places.js';

/** Removes optional fields that say nothing. `volume: {}` stays, since it selects a member. True if any went. */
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

/** Only for a flattened devfile: a default written earlier would overwrite an inherited value. */
export function fillDefaults(value: DataMap, version: SchemaVersion): void {
  eachStruct(value, devfile, (struct, shape) => {
    for (const { name, field } of fieldsIn(version, shape).defaulted) {
      if (name in struct) continue;
      const fallback = typeof field.default === 'function' ? field.default(struct) : field.default;
      supply(struct, name, fallback, 'default');
    }
  });
}
