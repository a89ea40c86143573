import jsonPatch, { type Operation } from 'fast-json-patch';
import { messageOf } from '../../../objects/errors.js';
import { parseJson, stringifyJson } from '../../../objects/json.js';
import { isLazy } from '../lazy.js';

export type { Operation };

/** Values take their JSON form, as in cdk8s, once any `Lazy` in them has been produced. */
export function copyOf(operation: Operation): Operation {
  const produce = (_key: string, value: unknown): unknown =>
    isLazy(value) ? produce('', value.produce()) : value;
  const copy = parseJson(stringifyJson(operation, produce)) as Operation;
  return 'value' in operation ? Object.assign({ value: null }, copy) : copy;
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
