import type { CueFault, CueValue } from '../../cue/types.js';
import { type DataMap, isMap, valueAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import type { FieldPath } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Usage } from '../application/model.js';
import { adviceFor } from './advice.js';
import { locateProperty } from './locate.js';
import { closestAlternative, describeExpected } from './schema.js';
import { seeParameters, showFault, showValue, subject } from './wording.js';

/**
 * Why the properties do not fit the `parameter` schema. The evaluator can only say that no alternative of a
 * disjunction fits, so this walks down the likeliest one to the property that is at fault.
 */
export function invalidProperties(schema: CueValue, usage: Usage): Problem[] {
  function diagnose(expected: CueValue, data: unknown, path: FieldPath): Problem[] {
    const faults = expected.unify(data).conflicts();
    if (faults.length === 0) return [];
    const asEvaluated = (): Problem[] =>
      faults.map((fault) =>
        invalidProperty(usage, [...path, ...fault.path.slice(expected.path.length)], fault),
      );
    // A schema that refers to itself is a cycle until it has data.
    if (expected.kind === 'conflict') return asEvaluated();
    const container = closestAlternative(expected, data);
    if (!container) return [wrongValue(usage, path, expected)];
    const inner = Array.isArray(data)
      ? diagnoseItems(container, data, path)
      : diagnoseFields(container, isMap(data) ? data : {}, path);
    // The fault may lie with the whole, as when a list is too long.
    return inner.length > 0 ? inner : asEvaluated();
  }

  function diagnoseItems(list: CueValue, items: readonly unknown[], path: FieldPath): Problem[] {
    const fixed = list.items();
    return items.flatMap((item, index) => {
      const expected = fixed[index] ?? list.constraintFor();
      return expected ? diagnose(expected, item, [...path, index]) : [];
    });
  }

  function diagnoseFields(struct: CueValue, data: DataMap, path: FieldPath): Problem[] {
    const declared = fieldsOf(struct);
    const depth = struct.path.length;
    const faults = struct.unify(data).conflicts();
    const faulty = new Set(faults.map((fault) => fault.path[depth]));
    const refused = faults.filter(
      (fault) => fault.reason === 'not-allowed' && fault.path.length === depth + 1,
    );
    const refusedNames = new Set(refused.map((fault) => fault.path[depth]));
    // A field that the schema declares under a condition appears only after the other properties are filled in.
    const sound = Object.fromEntries(Object.entries(data).filter(([name]) => !faulty.has(name)));
    const conditional = fieldsOf(struct.unify(sound));
    return Object.entries(data).flatMap(([name, value]) => {
      if (!faulty.has(name)) return [];
      if (refusedNames.has(name)) return [notAllowed(usage, [...path, name], [...declared.keys()])];
      const expected = conditional.get(name) ?? declared.get(name) ?? struct.constraintFor(name);
      return expected ? diagnose(expected, value, [...path, name]) : [];
    });
  }

  return diagnose(schema, usage.properties, []);
}

function fieldsOf(struct: CueValue): Map<string, CueValue> {
  return new Map(struct.declaredFields().map(({ name, value }) => [name, value]));
}

function wrongValue(usage: Usage, path: FieldPath, schema: CueValue): Problem {
  const value = valueAt(usage.properties, path);
  return {
    severity: 'error',
    code: 'oam/invalid-property',
    message: `${subject(usage, path)} must be ${describeExpected(schema)}, but is ${showValue(value, path)}.`,
    at: locateProperty(usage, path),
    next: adviceFor(value, schema) ?? seeParameters(usage),
  };
}

function notAllowed(usage: Usage, path: FieldPath, declared: readonly string[]): Problem {
  // `env: {A: b}` is an easy mistake for `env: {env: {A: b}}`.
  const remedy =
    path.length === 1 && declared.includes(usage.type) ? `Move it under ${usage.type}` : 'Remove it';
  return {
    severity: 'error',
    code: 'oam/invalid-property',
    message: `${subject(usage, path)} is not allowed.`,
    at: locateProperty(usage, path, 'key'),
    next:
      didYouMean(String(path.at(-1)), declared) ?? `${remedy}. The fields here are ${declared.join(', ')}.`,
  };
}

export function invalidProperty(usage: Usage, path: FieldPath, fault: CueFault): Problem {
  return {
    severity: 'error',
    code: 'oam/invalid-property',
    message: `${subject(usage, path)} is not valid: ${showFault(fault, usage)}`,
    at: locateProperty(usage, path),
    next: seeParameters(usage),
  };
}

/** `schema` is what the property would have to be, where that is known. */
export function missingProperty(usage: Usage, path: FieldPath, schema?: CueValue): Problem {
  const parent = valueAt(usage.properties, path.slice(0, -1));
  const misspelt = isMap(parent) && didYouMean(String(path.at(-1)), Object.keys(parent));
  const as = schema ? `, as ${describeExpected(schema)}` : '';
  const what = typeof path.at(-1) === 'number' ? 'an item' : path.at(-1);
  return {
    severity: 'error',
    code: 'oam/missing-property',
    message: `${subject(usage, path)} is required.`,
    at: locateProperty(usage, path),
    next: misspelt ? 'Check the spelling of the properties here.' : `Add ${what}${as}.`,
  };
}
