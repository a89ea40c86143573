import { type DataMap, isMap } from '../../objects/data.js';
import { devfile } from '../model/devfile.js';
import type { SchemaVersion } from '../model/editions.js';
import { eachStruct, fieldsIn, isEmpty } from '../model/inspect.js';
import { supply } from '../places.js';

/** Removes optional fields that say nothing. `volume: {}` stays, since it selects a member. */
export function dropEmptyFields(value: DataMap): void {
  eachStruct(value, devfile, (struct, shape) => {
    if (shape.open) return;
    for (const [name, field] of Object.entries(shape.fields)) {
      const entry = struct[name];
      const isBlank =
        isEmpty(entry) || (field.kind === 'map' && isMap(entry) && Object.keys(entry).length === 0);
      if (entry === null || (isBlank && !field.required)) delete struct[name];
    }
  });
}

/** Only for a flattened devfile: a default written earlier would overwrite an inherited value. */
export function fillDefaults(value: DataMap, version: SchemaVersion): void {
  eachStruct(value, devfile, (struct, shape) => {
    for (const [name, field] of fieldsIn(version, shape)) {
      if (field.kind !== 'flag' || field.default === undefined || name in struct) continue;
      supply(
        struct,
        name,
        typeof field.default === 'function' ? field.default(struct) : field.default,
        'default',
      );
    }
  });
}
