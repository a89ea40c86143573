import { parseFieldPath } from '../../cue/field-path.js';
import { type DataMap, describeType, getOwn, isMap } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import { LIMITS } from '../../objects/limits.js';
import { describePath, type FieldPath } from '../../objects/origin.js';
import type { Component, Input, WorkflowStep } from './model.js';

/** The values of outputs, by their names. */
export type OutputValues = ReadonlyMap<string, unknown>;

/** The component with each input's value at its `parameterKey`. A step that applies it may add inputs. */
export function fillComponentInputs(
  component: Component,
  values: OutputValues,
  inputs: readonly Input[] = component.inputs,
): Component {
  let { properties, traits } = component;
  for (const input of inputs.filter(({ parameterKey }) => parameterKey)) {
    const path = pathOf(input);
    const [head, index, inner] = path;
    const value = valueFor(input, values);
    if (head === 'traits' && typeof index === 'number') {
      const trait = traits[index];
      if (!trait || inner !== 'properties') throw badInput(input, "it does not lead to a trait's properties");
      traits = traits.with(index, {
        ...trait,
        properties: fill(trait.properties, path.slice(3), value, input),
      });
    } else {
      properties = fill(properties, head === 'properties' ? path.slice(1) : path, value, input);
    }
  }
  return { ...component, properties, traits };
}

/** The step with each input's value at its `parameterKey`. */
export function fillStepInputs(step: WorkflowStep, values: OutputValues): WorkflowStep {
  let { properties } = step;
  for (const input of step.inputs.filter(({ parameterKey }) => parameterKey)) {
    properties = fill(properties, pathOf(input), valueFor(input, values), input);
  }
  return { ...step, properties };
}

function valueFor(input: Input, values: OutputValues): unknown {
  if (values.has(input.from)) return values.get(input.from);
  throw badInput(input, 'that output has no value', 'Make sure that the step which gives it runs first.');
}

function pathOf(input: Input): FieldPath {
  const path = parseFieldPath(input.parameterKey ?? '');
  if (!path || path.length > LIMITS.nesting) throw badInput(input, 'that is not a path');
  return path;
}

function fill(properties: DataMap, path: FieldPath, value: unknown, input: Input): DataMap {
  /** A copy of `parent` with the value at the rest of the path. */
  function withValue(parent: unknown, depth: number): unknown {
    const step = path[depth];
    if (step === undefined) return value;
    const container = parent ?? (typeof step === 'number' ? [] : {});
    if (typeof step === 'string' && isMap(container)) {
      return { ...container, [step]: withValue(getOwn(container, step), depth + 1) };
    }
    if (typeof step === 'number' && Array.isArray(container) && step <= container.length) {
      return container.toSpliced(step, 1, withValue(container[step], depth + 1));
    }
    throw badInput(input, `the properties have no place for ${describePath(path.slice(0, depth + 1))}`);
  }
  const filled = withValue(properties, 0);
  if (!isMap(filled)) throw badInput(input, `the properties would become ${describeType(filled)}`);
  return filled;
}

function badInput(input: Input, reason: string, next = 'Write a path such as env[0].value.'): UserError {
  return new UserError(`Cannot put "${input.from}" at ${input.parameterKey}: ${reason}.`, {
    code: 'oam/invalid-input',
    at: input.locate(['parameterKey']),
    next,
  });
}
