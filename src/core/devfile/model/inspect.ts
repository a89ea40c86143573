import { type DataMap, getOwn, isMap } from '../../objects/data.js';
import type { Edition } from './editions.js';
import type { FlagShape, Shape, StructShape, TextRules, TextShape } from './shapes.js';

export function isIn(edition: Edition, shape: Shape | undefined): boolean {
  return shape !== undefined && (shape.editions?.includes(edition) ?? true);
}

interface Field<S = Shape> {
  name: string;
  field: S;
}

/** The fields that a struct has in one edition. */
interface Fields {
  all: readonly Field[];
  required: readonly Field[];
  /** The fields whose default is written into a flattened devfile. */
  defaulted: readonly Field<FlagShape>[];
  /** The names of its union's members. */
  members: readonly string[];
}

// Cached, since every struct of every devfile asks for its fields, and the model never changes.
const knownFields = new WeakMap<StructShape, Partial<Record<Edition, Fields>>>();

export function fieldsIn(edition: Edition, shape: StructShape): Fields {
  const known = knownFields.get(shape);
  if (known?.[edition]) return known[edition];
  const all = Object.entries(shape.fields)
    .map(([name, field]) => ({ name, field }))
    .filter(({ field }) => isIn(edition, field));
  const fields = {
    all,
    required: all.filter(({ field }) => field.required),
    defaulted: all.filter(hasDefault),
    members: (shape.union?.members ?? []).filter((member) => isIn(edition, shape.fields[member])),
  };
  knownFields.set(shape, { ...known, [edition]: fields });
  return fields;
}

function hasDefault(named: Field): named is Field<FlagShape> {
  return named.field.kind === 'flag' && named.field.default !== undefined;
}

export function rulesIn(edition: Edition, shape: TextShape): TextRules {
  return shape.except?.editions.includes(edition) ? { ...shape, ...shape.except } : shape;
}

/** `DevfileRegistry` for the member `devfileRegistry`. */
export function discriminatorValue(member: string): string {
  return member.charAt(0).toUpperCase() + member.slice(1);
}

/** Whether a value counts as an absent field. `false` and `{}` do not. */
export function isEmpty(value: unknown): boolean {
  return (
    value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0)
  );
}

/** The members of its union that a struct sets. */
export function membersOf(value: DataMap, shape: StructShape): string[] {
  return (shape.union?.members ?? []).filter((member) => !isEmpty(value[member]));
}

/** Visits every struct in a value, each before those inside it. */
export function eachStruct(
  value: unknown,
  shape: Shape,
  visit: (struct: DataMap, shape: StructShape) => void,
): void {
  if (shape.kind === 'list' && Array.isArray(value)) {
    for (const item of value) eachStruct(item, shape.item, visit);
  } else if (shape.kind === 'struct' && isMap(value)) {
    visit(value, shape);
    for (const name of Object.keys(value)) {
      const field = typeof value[name] === 'object' && getOwn(shape.fields, name);
      if (field) eachStruct(value[name], field, visit);
    }
  }
}
