import { applyOperations, type Operation } from './internal/patches.js';
import type { Untyped } from './untyped.js';

/** One operation of RFC 6902. Paths are JSON pointers, such as `/spec/replicas`. */
export class JsonPatch {
  /** Changes `document` in place, and returns it or what replaced it. */
  static apply(document: Untyped, ...ops: JsonPatch[]): Untyped {
    return applyOperations(document, ops.map(operationOf));
  }

  static add(path: string, value: Untyped): JsonPatch {
    return new JsonPatch({ op: 'add', path, value });
  }

  static remove(path: string): JsonPatch {
    return new JsonPatch({ op: 'remove', path });
  }

  static replace(path: string, value: Untyped): JsonPatch {
    return new JsonPatch({ op: 'replace', path, value });
  }

  static copy(from: string, path: string): JsonPatch {
    return new JsonPatch({ op: 'copy', from, path });
  }

  static move(from: string, path: string): JsonPatch {
    return new JsonPatch({ op: 'move', from, path });
  }

  /** Fails the synthesis unless the path holds this value. */
  static test(path: string, value: Untyped): JsonPatch {
    return new JsonPatch({ op: 'test', path, value });
  }

  private constructor(private readonly operation: Operation) {}

  /**
   * Under the name that cdk8s calls, so that each library can apply the other's patches.
   * @internal
   */
  _toJson(): Operation {
    return this.operation;
  }
}

/** @internal */
export function operationOf(patch: JsonPatch): Operation {
  return patch._toJson();
}
