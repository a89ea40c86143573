import jsonPatch, { type Operation } from 'fast-json-patch';
import { getOwn, isMap } from '../../../objects/data.js';
import { messageOf } from '../../../objects/errors.js';
import { isLazy } from '../lazy.js';

export type { Operation };

/** Values take their JSON form, as in cdk8s, once any `Lazy` in them has been produced. */
function copyOf(operation: Operation): Operation {
  const produce = (_key: string, value: unknown): unknown =>
    isLazy(value) ? produce('', value.produce()) : value;
  const copy = JSON.parse(JSON.stringify(operation, produce));
  return 'value' in operation ? { value: null, ...copy } : copy;
}

export function applyOperations(document: unknown, operations: readonly Operation[]): unknown {
  return operations.reduce((current, operation) => {
    const copy = copyOf(operation);
    try {
      return jsonPatch.applyOperation(current, copy).newDocument;
    } catch (error) {
      // The library's own message goes on to print the whole document, which may be a Secret.
      const [headline] = messageOf(error).split('\n');
      const reason = headline?.startsWith('Cannot ')
        ? 'its parent does not exist. Add the parent first'
        : headline;
      throw new Error(`Cannot apply the patch "${operation.op} ${operation.path}": ${reason}.`);
    }
  }, document);
}

/** The paths of the operations whose value is in the `patched` object, but not in the `final` one. */
export function lostPaths(operations: readonly Operation[], patched: unknown, final: unknown): string[] {
  const lost = operations.map(copyOf).filter((operation) => {
    if (operation.op === 'remove' || operation.op === 'test') return false;
    const steps = operation.path.split('/').slice(1).map(jsonPatch.unescapePathComponent);
    const [value] = 'value' in operation ? [operation.value] : valuesAt(patched, steps);
    const isIn = (root: unknown): boolean => valuesAt(root, steps).some((found) => covers(found, value));
    return isIn(patched) && !isIn(final);
  });
  return lost.map(({ path }) => path);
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
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');
  return getOwn(parent, key) ?? Object.entries(parent).find(([name]) => letters(name) === letters(key))?.[1];
}

function covers(actual: unknown, wanted: unknown): boolean {
  if (wanted === null || wanted === undefined) return true;
  if (typeof wanted !== 'object') return actual === wanted;
  if (actual === undefined) return false;
  return Object.entries(wanted).every(([key, item]) => covers(childOf(actual, key), item));
}
