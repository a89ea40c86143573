import type { DataMap } from '../../objects/data.js';
import { type Edition, type SchemaVersion, versionsFrom } from './editions.js';

/** The building blocks of the model. A shape is data at run time, and a type at compile time. */
export type Shape = TextShape | FlagShape | IntegerShape | ListShape | MapShape | StructShape;

interface Common {
  doc: string;
  required?: boolean;
  /** The editions that have this field. By default, all of them have it. */
  editions?: readonly Edition[];
  /** `{{name}}` is substituted here. */
  variables?: boolean;
  overridable?: false;
}

export interface TextRules {
  pattern?: { regex: RegExp; meaning: string };
  maxLength?: number;
  values?: readonly string[];
}

export interface TextShape extends Common, TextRules {
  kind: 'text';
  /** Stated in schemas, but never written into a devfile. */
  default?: string;
  /** Rules that take the place of the others in some editions. */
  except?: TextRules & { editions: readonly Edition[] };
}

export interface FlagShape extends Common {
  kind: 'flag';
  /** Written into a flattened devfile. A function gets the struct that holds the flag. */
  default?: boolean | ((collection: DataMap) => boolean);
}

export interface IntegerShape extends Common {
  kind: 'integer';
}

export interface ListShape extends Common {
  kind: 'list';
  item: Shape;
  /** The field that an override matches items by. Without one, it replaces the whole list. */
  key?: string;
  unique?: boolean;
}

export interface MapShape extends Common {
  kind: 'map';
  holds: 'text' | 'anything' | 'resource';
}

export interface Union {
  /** Names the member in the DevWorkspace API. Devfiles have no discriminators. */
  discriminator: string;
  members: readonly string[];
  /** An override may name no member, and so keep the inherited one. */
  optional?: boolean;
}

export interface StructShape extends Common {
  kind: 'struct';
  fields: Readonly<Record<string, Shape>>;
  union?: Union;
  /** Fields beyond the listed ones are allowed. */
  open?: boolean;
}

/** This is never set. It exists only to carry the types of a value and of its override. */
export interface Typed<Value, Patch = Value> {
  types?: { value: Value; patch: Patch };
}

type AnyShape = Shape & Typed<unknown>;
type Fields = Record<string, AnyShape>;

export type ValueOf<S extends Typed<unknown>> = NonNullable<S['types']>['value'];
export type PatchOf<S extends Typed<unknown>> = NonNullable<S['types']>['patch'];

type RequiredKeys<F> = { [K in keyof F]: F[K] extends { required: true } ? K : never }[keyof F];
type StructValue<F extends Fields> = { [K in RequiredKeys<F>]: ValueOf<F[K]> } & {
  [K in Exclude<keyof F, RequiredKeys<F>>]?: ValueOf<F[K]>;
};
type StructPatch<F extends Fields> = {
  [K in keyof F as F[K] extends { overridable: false } ? never : K]?: PatchOf<F[K]>;
};

export type Struct<F extends Fields> = StructShape & { fields: F } & Typed<StructValue<F>, StructPatch<F>>;

type TextOptions = Omit<TextShape, 'kind' | 'doc'>;

export function text(doc: string, options: TextOptions = {}): TextShape & Typed<string> {
  return { kind: 'text', doc, ...options };
}

export function oneOf<const Value extends string>(
  doc: string,
  values: readonly Value[],
  options: TextOptions = {},
): TextShape & Typed<Value> {
  return { kind: 'text', doc, values, ...options };
}

export function flag(doc: string, fallback?: FlagShape['default']): FlagShape & Typed<boolean> {
  return { kind: 'flag', doc, default: fallback };
}

export function integer(doc: string): IntegerShape & Typed<number> {
  return { kind: 'integer', doc };
}

export function list<Item extends AnyShape>(doc: string, item: Item): ListShape & Typed<ValueOf<Item>[]> {
  return { kind: 'list', doc, item };
}

export function keyedList<Item extends AnyShape, Key extends keyof ValueOf<Item> & string>(
  doc: string,
  key: Key,
  item: Item,
): ListShape & Typed<ValueOf<Item>[], (PatchOf<Item> & Record<Key, string>)[]> {
  return { kind: 'list', doc, item, key };
}

export function textMap(doc: string): MapShape & Typed<Record<string, string>> {
  return { kind: 'map', doc, holds: 'text' };
}

export function freeMap(doc: string, holds: 'anything' | 'resource' = 'anything'): MapShape & Typed<DataMap> {
  return { kind: 'map', doc, holds };
}

export function struct<F extends Fields>(doc: string, fields: F): Struct<F> {
  return { kind: 'struct', doc, fields };
}

/** A struct that holds exactly one of `members`, beside its other `fields`. */
export function union<F extends Fields, Members extends Fields>(
  doc: string,
  parts: { fields: F; discriminator: string; members: Members },
): Struct<F & Members> {
  const { fields, discriminator, members } = parts;
  return {
    ...struct(doc, { ...fields, ...members }),
    union: { discriminator, members: Object.keys(members) },
  };
}

export function required<S extends Shape>(shape: S): S & { required: true } {
  return { ...shape, required: true };
}

export function substituted<S extends Shape>(shape: S): S {
  return { ...shape, variables: true };
}

export function onlyIn<S extends Shape>(editions: readonly Edition[], shape: S): S {
  return { ...shape, editions };
}

export function since<S extends Shape>(version: SchemaVersion, shape: S): S {
  return onlyIn([...versionsFrom(version), 'workspace'], shape);
}

export function notOverridable<S extends Shape>(shape: S): S & { overridable: false } {
  return { ...shape, overridable: false };
}
