import { type DataMap, describeType, getOwn, isMap, setOwn, textOf } from '../../objects/data.js';
import { stringifyJson } from '../../objects/json.js';
import type { FieldPath } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';

/* Checks parsed YAML and converts it in one pass, with a place and a next step for each fault. */

export type Report = (at: FieldPath, message: string, next?: string) => void;

/** Validates and converts a value. If it reports a fault, its result is not used. */
export type Shape<T> = (value: unknown, at: FieldPath, report: Report) => T;

export const text: Shape<string> = (value, at, report) => {
  if (typeof value === 'object') report(at, `Expected text, but found ${describeType(value)}.`);
  return textOf(value);
};

export const flag: Shape<boolean> = (value, at, report) => {
  if (typeof value !== 'boolean') report(at, `Expected true or false, but found ${describeType(value)}.`);
  return value === true;
};

export function oneOf<T extends string>(choices: readonly T[]): Shape<T> {
  return (value, at, report) => {
    if (!choices.includes(value as T)) {
      report(at, `${stringifyJson(value)} is not allowed here.`, `Choose from ${choices.join(', ')}.`);
    }
    return value as T;
  };
}

/** Text that has a syntax, such as a path. `parse` gives undefined for text that breaks it. */
export function parsed<T>(parse: (text: string) => T | undefined, what: string, example: string): Shape<T> {
  return (value, at, report) => {
    const result = typeof value === 'object' ? undefined : parse(String(value));
    if (result === undefined)
      report(at, `${stringifyJson(value)} is not ${what}.`, `Write it like ${example}`);
    return result as T;
  };
}

/** One item may stand for a list of one. */
export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return (value, at, report) => {
    if (!Array.isArray(value)) return [item(value, at, report)];
    return value.map((each, index) => item(each, [...at, index], report));
  };
}

function entriesOf(value: unknown, at: FieldPath, report: Report): [string, unknown][] {
  if (isMap(value)) return Object.entries(value).filter(([, item]) => item !== null);
  report(at, `Expected a map, but found ${describeType(value)}.`);
  return [];
}

export function mapOf<T>(item: Shape<T>): Shape<Record<string, T>> {
  return (value, at, report) => {
    const entries = entriesOf(value, at, report);
    return Object.fromEntries(entries.map(([key, each]) => [key, item(each, [...at, key], report)]));
  };
}

export type Fields<T> = { readonly [K in keyof T]-?: Shape<NonNullable<T[K]>> };

/** Each entry of `required` lists fields of which one must be there. */
export function record<T>(fields: Fields<T>, required: readonly (keyof T & string)[][] = []): Shape<T> {
  const shapes: Readonly<Record<string, Shape<unknown>>> = fields;
  return (value, at, report) => {
    const result: DataMap = {};
    for (const [key, each] of entriesOf(value, at, report)) {
      const shape = getOwn(shapes, key);
      if (shape) {
        setOwn(result, key, shape(each, [...at, key], report));
      } else {
        const names = Object.keys(shapes);
        const next = didYouMean(key, names) ?? `The fields are ${names.join(', ')}.`;
        report([...at, key], `"${key}" is no field here.`, next);
      }
    }
    for (const choices of isMap(value) ? required : []) {
      if (choices.every((key) => !Object.hasOwn(result, key))) {
        report(at, `"${choices[0]}" is missing here.`, `Add ${choices.join(' or ')}.`);
      }
    }
    return result as T;
  };
}
