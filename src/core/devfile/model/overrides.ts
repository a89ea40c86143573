import type { PatchOf, Shape, StructShape, Typed } from './shapes.js';

type OverrideFields<Patch> = { [K in keyof Patch]-?: Shape & Typed<NonNullable<Patch[K]>> };

/** The shape of an override. It has no defaults, and only the keys that match list items are required. */
export function overridesOf<S extends StructShape & Typed<unknown>>(
  shape: S,
): StructShape & { fields: OverrideFields<PatchOf<S>> } & Typed<PatchOf<S>> {
  const loose = loosenStruct(shape);
  return { ...loose, fields: loose.fields as OverrideFields<PatchOf<S>> };
}

function loosen(shape: Shape, key?: string): Shape {
  switch (shape.kind) {
    case 'struct':
      return loosenStruct(shape, key);
    case 'list':
      return { ...shape, required: false, item: loosen(shape.item, shape.key) };
    case 'text':
    case 'flag':
      return { ...shape, required: false, default: undefined };
    default:
      return { ...shape, required: false };
  }
}

function loosenStruct(shape: StructShape, key?: string): StructShape {
  const kept = Object.entries(shape.fields).filter(([, field]) => field.overridable !== false);
  const fields = Object.fromEntries(
    kept.map(([name, field]) => [name, name === key ? field : loosen(field)]),
  );
  const union = shape.union && {
    ...shape.union,
    members: shape.union.members.filter((member) => member in fields),
    optional: true,
  };
  return { ...shape, required: false, fields, union };
}
