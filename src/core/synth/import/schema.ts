import { type DataMap, isMap, listAt, stringAt, valueAt } from '../../objects/data.js';
import { letters } from '../letters.js';
import { ExactKeys } from './exact-keys.js';
import type { Kind } from './module.js';
import { typeName } from './names.js';

const SCALAR_TYPES = new Set(['string', 'number', 'integer', 'boolean']);
/** What the generator turns into an identifier, and may quote without escapes. */
const USABLE_FIELD = /^\$?[_-]*[A-Za-z][\w.-]*(\/[\w.-]*)?$/;
/** Every object has these, so generated code would find them where the user set none. */
const INHERITED_FIELD =
  /^(constructor|toString|toLocaleString|valueOf|hasOwnProperty|isPrototypeOf|__proto__)$/;
const USABLE_ENUM_VALUE = /^(?!.*\*\/)[ -~]+$/;
const NOT_PROPS = new Set(['apiVersion', 'kind', 'status']);

type Field = readonly [key: string, schema: unknown];
type Fields = Pick<Kind['schema'], 'properties' | 'required'>;

/** How the keys of a struct, and of all structs inside it, are spelled in the generated types. */
type Spelling = 'camel-case' | 'exact';

/**
 * Reduces schemas to what json2jsii turns into sound code. A struct whose keys it would mangle or merge keeps its
 * exact keys. Whatever else it cannot type becomes `any`, which passes through as written.
 */
export class SchemaSimplifier {
  /** The types that needed a name of their own. The generator must be given them. */
  readonly definitions: Record<string, DataMap> = {};
  readonly exactKeys = new ExactKeys();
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
    const kept = isOpen ? [['spec', {}] as const] : fields.filter(([name]) => !INHERITED_FIELD.test(name));
    const { properties, required } = this.#fields(kept, requiredOf(own), className, 'camel-case');
    const { metadata: _own, ...others } = properties;
    return {
      type: 'object',
      description: stringAt(own, ['description']),
      properties: metadata ? { metadata, ...others } : properties,
      required,
    };
  }

  simplify(schema: unknown, path: string, spelling: Spelling = 'camel-case'): DataMap {
    if (!isMap(schema)) return {};
    return { description: stringAt(schema, ['description']), ...this.#shape(schema, path, spelling) };
  }

  #shape(schema: DataMap, path: string, spelling: Spelling): DataMap {
    if (typeof schema.$ref === 'string') {
      const name = this.#references.get(schema.$ref.replace(/^#\/(definitions|\$defs)\//, ''));
      return name ? { $ref: `#/definitions/${name}` } : {};
    }
    const options = listAt(schema, [schema.oneOf ? 'oneOf' : 'anyOf']).map((option) =>
      stringAt(option, ['type']),
    );
    if (options.length > 0 && options.every((type) => SCALAR_TYPES.has(type ?? ''))) {
      // A union is wrapped in a class, and exact keys promise that the value is written as in the manifest.
      if (spelling === 'exact') return {};
      const types = new Set(options.map((type) => (type === 'integer' ? 'number' : type)));
      return this.#named(path, () => ({ anyOf: Array.from(types, (type) => ({ type })) }));
    }
    if (SCALAR_TYPES.has(`${schema.type}`)) return this.#scalar(schema, path);
    if (schema.type === 'array') return { type: 'array', items: this.simplify(schema.items, path, spelling) };
    // Its `apiVersion`, `kind` and `metadata` need not be listed.
    if (schema['x-kubernetes-embedded-resource'] && !valueAt(schema, ['properties', 'kind'])) return {};
    if (isMap(schema.properties))
      return this.#struct(schema, Object.entries(schema.properties), path, spelling);
    if (!isMap(schema.additionalProperties)) return {};
    return {
      type: 'object',
      additionalProperties: this.simplify(schema.additionalProperties, path, spelling),
    };
  }

  /** Formats are left out: a `date-time` would become a `Date`, which cannot be synthesized. */
  #scalar({ type, enum: given }: DataMap, path: string): DataMap {
    const values = Array.isArray(given) ? given.filter((value) => value !== null && value !== '') : [];
    const expected = type === 'string' ? 'string' : 'number';
    const isUsable = (value: unknown): boolean =>
      typeof value === expected && USABLE_ENUM_VALUE.test(`${value}`);
    if (type === 'boolean' || values.length === 0 || !values.every(isUsable)) return { type };
    return this.#named(path, () => ({ type, enum: values }));
  }

  #struct(schema: DataMap, fields: Field[], path: string, spelling: Spelling): DataMap {
    if (fields.length === 0 || fields.some(([name]) => INHERITED_FIELD.test(name))) return {};
    return this.#named(path, (ownPath) => ({
      type: 'object',
      ...this.#fields(fields, requiredOf(schema), ownPath, ownPath === path ? spelling : 'exact'),
    }));
  }

  #fields(fields: readonly Field[], required: string[], path: string, inherited: Spelling): Fields {
    const spelling = surviveCamelCase(fields.map(([name]) => name)) ? inherited : 'exact';
    const result: Fields = { properties: {}, required: [] };
    for (const [key, field] of fields) {
      const name = spelling === 'exact' ? this.exactKeys.standInFor(key) : key;
      result.properties[name] = this.simplify(field, `${path}.${name}`, spelling);
      if (required.includes(key)) result.required.push(name);
    }
    return result;
  }

  /** A type whose name is taken becomes a definition, with a number after that name. */
  #named(path: string, shape: (path: string) => DataMap): DataMap {
    let name = path;
    for (let number = 2; this.#typeNames.has(letters(name)); number++) {
      name = typeName(`${path.replace(/[^A-Za-z\d]+/g, '-')}${number}`);
    }
    this.#typeNames.add(letters(name));
    if (name === path) return shape(path);
    this.definitions[name] = shape(name);
    return { $ref: `#/definitions/${name}` };
  }
}

function surviveCamelCase(keys: readonly string[]): boolean {
  return keys.every((key) => USABLE_FIELD.test(key)) && new Set(keys.map(letters)).size === keys.length;
}

function requiredOf(schema: DataMap): string[] {
  return listAt(schema, ['required']).map(String);
}
