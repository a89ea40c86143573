import { type DataMap, getOwn, isMap, setOwn } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import { describeBytes } from '../../objects/limits.js';
import type { Origin } from '../../objects/origin.js';
import { elementsOf } from '../content/sections.js';
import { VARIABLE_REFERENCE } from '../conventions.js';
import { DEVFILE_LIMITS } from '../limits.js';
import type { Devfile } from '../model/devfile.js';
import { eachStruct } from '../model/inspect.js';
import { at, type Key, placeOf, setPlace, withPlace } from '../places.js';
import { joinWords, quote, type Report } from '../report.js';

/** Replaces `{{name}}` in one pass. A reference inside a variable's value is not expanded. */
export class Substitution {
  /** The undefined variables, keyed by the title of the element that uses them. */
  readonly #undefined = new Map<string, { names: Set<string>; at?: Origin }>();
  /** The variables that another variable's value refers to, each with the first place where that happened. */
  readonly #unexpanded = new Map<string, Origin | undefined>();
  #added = 0;

  constructor(private readonly values: Record<string, string>) {}

  /** Substitutes in every field that the model marks for it. */
  applyTo(devfile: Devfile): void {
    for (const { value, section, title } of elementsOf(devfile)) {
      eachStruct(value, section.item, (struct, shape) => {
        for (const name of Object.keys(struct)) {
          if (getOwn(shape.fields, name)?.variables) this.applyToField(struct, name, title);
        }
      });
    }
  }

  applyToField(collection: DataMap, name: string, title: string): void {
    const value = collection[name];
    if (typeof value === 'string') {
      collection[name] = this.#expand(value, collection, name, title);
    } else if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) value[index] = this.#expand(item, value, index, title);
    } else if (isMap(value)) {
      const expanded = withPlace<DataMap>(placeOf(value), {});
      for (const [key, item] of Object.entries(value)) {
        const newKey = this.#expand(key, value, key, title);
        setOwn<unknown>(expanded, newKey, this.#expand(String(item), value, key, title));
        setPlace(expanded, newKey, placeOf(value, key));
      }
      collection[name] = expanded;
    }
  }

  /** Warns of the remaining references, and removes their variables so that flattening again does not expand them. */
  finish(report: Report): void {
    for (const [title, { names, at }] of this.#undefined) {
      const [first = ''] = names;
      report.warn('undefined-variable', {
        message: `The ${title} uses ${joinWords([...names].map(quote), 'and')}, which no variable defines.`,
        at,
        next:
          report.suggest(first, () => Object.keys(this.values)) ??
          `Add it under variables, or pass --var ${first}=VALUE.`,
      });
    }
    for (const [name, at] of this.#unexpanded) {
      report.warn('nested-variable', {
        message: `A variable's value puts {{${name}}} here, which is not expanded again. The result leaves out the variable ${quote(name)}, so that a later merge does not expand it either.`,
        at,
        next: `Write {{${name}}} in this field itself.`,
      });
      delete this.values[name];
    }
  }

  #expand(text: string, collection: object, key: Key, title: string): string {
    if (!text.includes('{{')) return text;
    const where = (): Origin | undefined => at(collection, key);
    const expanded = text.replace(VARIABLE_REFERENCE, (written, inner: string) => {
      return this.#valueOf(inner.trim(), title, where) ?? written;
    });
    for (const [, inner = ''] of expanded.matchAll(VARIABLE_REFERENCE)) {
      const name = inner.trim();
      if (Object.hasOwn(this.values, name) && !this.#unexpanded.has(name)) {
        this.#unexpanded.set(name, where());
      }
    }
    return expanded;
  }

  #valueOf(name: string, title: string, where: () => Origin | undefined): string | undefined {
    const value = getOwn(this.values, name);
    if (value === undefined) {
      const found = this.#undefined.get(title) ?? { names: new Set<string>(), at: where() };
      found.names.add(name);
      this.#undefined.set(title, found);
      return undefined;
    }
    this.#added += value.length;
    if (this.#added <= DEVFILE_LIMITS.totalBytes) return value;
    throw new UserError(`Variables add more than the limit of ${describeBytes(DEVFILE_LIMITS.totalBytes)}.`, {
      code: 'devfile/limit',
      at: where(),
      next: `Use ${quote(name)} less often, or shorten it.`,
    });
  }
}
