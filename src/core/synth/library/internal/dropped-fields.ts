import jsonPatch from 'fast-json-patch';
import { getOwn, isMap } from '../../../objects/data.js';
import { describePath, type FieldPath } from '../../../objects/origin.js';
import { letters } from '../../letters.js';
import type { ApiObject } from '../api-object.js';
import { isCreatedByApp, warn } from './diagnostics.js';
import { copyOf, type Operation } from './patches.js';

/** What `ApiObject.toJson` gave, and what a subclass's `toJson` made of it. */
interface Rebuilt {
  given: unknown;
  final: unknown;
}

/** A generated class rebuilds its object from the fields that it knows, and silently drops the rest. */
export function warnOfDroppedFields(
  object: ApiObject,
  operations: readonly Operation[],
  rebuilt: Rebuilt,
): void {
  const lostPatches = operations.filter((operation) => isLost(copyOf(operation), rebuilt));
  for (const { path } of lostPatches) {
    warn(object, {
      code: 'synth/patch-lost',
      message: `The patch of ${path} is missing from the output: the object's class dropped the value.`,
      next: 'Use addFinalJsonPatch, which patches the manifest as it is written.',
    });
  }
  // The CLI does not check types, so it must catch the mistakes that ts-node would have caught.
  if (lostPatches.length > 0 || !('GVK' in object.constructor) || !isCreatedByApp(object)) return;
  const path = firstMissing(rebuilt.given, rebuilt.final);
  if (!path) return;
  warn(object, {
    code: 'synth/field-lost',
    message: `${describePath(path)} is missing from the output: ${object.constructor.name} does not know it.`,
    next: 'Check its spelling and type with `tsc`, or set it with addFinalJsonPatch.',
  });
}

function isLost(operation: Operation, { given, final }: Rebuilt): boolean {
  if (operation.op === 'remove' || operation.op === 'test') return false;
  const steps = operation.path.split('/').slice(1).map(jsonPatch.unescapePathComponent);
  const [value] = 'value' in operation ? [operation.value] : valuesAt(given, steps);
  const isIn = (root: unknown): boolean => valuesAt(root, steps).some((found) => !firstMissing(value, found));
  return isIn(given) && !isIn(final);
}

/** The step `-` appended to a list, so it may stand for any item. */
function valuesAt(root: unknown, steps: readonly string[]): unknown[] {
  const follow = (values: unknown[], step: string): unknown[] =>
    values.flatMap((value) => (step === '-' && Array.isArray(value) ? value : [childOf(value, step)]));
  return steps.reduce(follow, [root]);
}

/** Generated classes rename fields (`apiURL` from `apiUrl`) and unwrap unions (`1` from `{value: 1}`). */
function childOf(parent: unknown, key: string): unknown {
  if (Array.isArray(parent)) return parent[Number(key)];
  if (!isMap(parent)) return key === 'value' ? parent : undefined;
  return getOwn(parent, key) ?? Object.entries(parent).find(([name]) => letters(name) === letters(key))?.[1];
}

/** The path of the first part of `expected` that `actual` lacks. */
function firstMissing(expected: unknown, actual: unknown): FieldPath | undefined {
  if (expected === null || expected === undefined || expected === actual) return undefined;
  if (typeof expected !== 'object' || actual === undefined) return [];
  for (const [key, item] of Object.entries(expected)) {
    const rest = firstMissing(item, childOf(actual, key));
    if (rest) return [Array.isArray(expected) ? Number(key) : key, ...rest];
  }
  return undefined;
}
