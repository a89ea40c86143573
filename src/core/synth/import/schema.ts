import { type DataMap, isMap, listAt, stringAt, valueAt } from '../../objects/data.js';
import { letters } from '../letters.js';
import type { Kind } from './module.js';

const SCALAR_TYPES = new Set(['string', 'number', 'integer', 'boolean']);
/** What the generator turns into an identifier, and may quote without escapes. */
const USABLE_FIELD = /^\$?[_-]*[A-Za-z][\w.-]*(\/[\w.-]*)?$/;
/** Every object has these, so generated code would find them where the user set none. */
const INHERITED_FIELD = /^(constructor|toString|toLocaleString|valueOf|hasOwnProperty|isPrototypeOf)$/;
const USABLE_ENUM_VALUE = /^(?!.*\*\/)[ -~]+$/;
const NOT_PROPS = new Set(['apiVersion', 'kind', 'status']);

/**
 * Reduces schemas to what json2jsii turns into sound code. Whatever it would mangle or drop becomes `any`,
 * which passes through as written.
 */
export class SchemaSimplifier {
  /** The generator names a type after its path, so `a.bC` and `aB.c` would share one. */
  readonly #typeNames: Set<string>;
  readonly #references: ReadonlyMap<string, string>;

  /** `taken` are names that no type may have; `references` has the type name of each definition's key. */
  constructor({
    taken = [],
    references = new Map(),
  }: { taken?: string[]; references?: Map<string, string> }) {
    this.#typeNames = new Set(taken.map(letters));
    this.#references = references;
  }

  /** The schema of a kind's props. `metadata` replaces that field's own. */
  simplifyKind(schema: unknown, className: string, metadata?: DataMap): Kind['schema'] {
    const own = isMap(schema) ? schema : {};
    const fields = Object.entries(isMap(own.properties) ? own.properties : {}).filter(
      ([name]) => !NOT_PROPS.has(name),
    );
    const isOpen =
      fields.every(([name]) => name === 'metadata') && own['x-kubernetes-preserve-unknown-fields'];
    const kept = isOpen ? [['spec', {}] as const] : fields.filter(([name]) => USABLE_FIELD.test(name));
    const properties = this.#fields(kept, className);
    const { metadata: _own, ...others } = properties;
    return {
      type: 'object',
      description: stringAt(own, ['description']),
      properties: metadata ? { metadata, ...others } : properties,
      required: requiredOf(own).filter((name) => name in properties),
    };
  }

  simplify(schema: unknown, path: string): DataMap {
    if (!isMap(schema)) return {};
    return { description: stringAt(schema, ['description']), ...this.#shape(schema, path) };
  }

  #shape(schema: DataMap, path: string): DataMap {
    if (typeof schema.$ref === 'string') {
      const name = this.#references.get(schema.$ref.replace('#/definitions/', ''));
      return name ? { $ref: `#/definitions/${name}` } : {};
    }
    const options = listAt(schema, [schema.oneOf ? 'oneOf' : 'anyOf']).map((option) =>
      stringAt(option, ['type']),
    );
    if (options.length > 0 && options.every((type) => SCALAR_TYPES.has(type ?? ''))) {
      const types = new Set(options.map((type) => (type === 'integer' ? 'number' : type)));
      return this.#named(path, () => ({ anyOf: Array.from(types, (type) => ({ type })) }));
    }
    if (SCALAR_TYPES.has(`${schema.type}`)) return this.#scalar(schema, path);
    if (schema.type === 'array') return { type: 'array', items: this.simplify(schema.items, path) };
    // Its `apiVersion`, `kind` and `metadata` need not be listed.
    if (schema['x-kubernetes-embedded-resource'] && !valueAt(schema, ['properties', 'kind'])) return {};
    if (isMap(schema.properties)) return this.#struct(schema, Object.entries(schema.properties), path);
    if (!isMap(schema.additionalProperties)) return {};
    return { type: 'object', additionalProperties: this.simplify(schema.additionalProperties, path) };
  }

  /** Formats are left out: a `date-time` would become a `Date`, which cannot be synthesized. */
  #scalar({ type, enum: given }: DataMap, path: string): DataMap {
    const values = Array.isArray(given) ? given.filter((value) => value !== null && value !== '') : [];
    const expected = type === 'string' ? 'string' : 'number';
    const isUsable = (value: unknown): boolean =>
      typeof value === expected && USABLE_ENUM_VALUE.test(`${value}`);
    if (type === 'boolean' || values.length === 0 || !values.every(isUsable)) return { type };
    return { type, ...this.#named(path, () => ({ enum: values })) };
  }

  #struct(schema: DataMap, fields: [string, unknown][], path: string): DataMap {
    const names = fields.map(([name]) => name);
    const areUsable = names.every((name) => USABLE_FIELD.test(name) && !INHERITED_FIELD.test(name));
    if (names.length === 0 || !areUsable || new Set(names.map(letters)).size < names.length) return {};
    return this.#named(path, () => ({
      type: 'object',
      properties: this.#fields(fields, path),
      required: requiredOf(schema),
    }));
  }

  #fields(fields: readonly (readonly [string, unknown])[], path: string): DataMap {
    return Object.fromEntries(fields.map(([name, field]) => [name, this.simplify(field, `${path}.${name}`)]));
  }

  #named(path: string, shape: () => DataMap): DataMap {
    if (this.#typeNames.has(letters(path))) return {};
    this.#typeNames.add(letters(path));
    return shape();
  }
}

function requiredOf(schema: DataMap): string[] {
  return listAt(schema, ['required']).map(String);
}
