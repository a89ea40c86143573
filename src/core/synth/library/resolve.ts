import { type DataMap, setOwn } from '../../objects/data.js';
import { LIMITS } from '../../objects/limits.js';
import type { ApiObject } from './api-object.js';
import { isPlainMap } from './internal/plain-data.js';
import { isLazy } from './lazy.js';
import type { Untyped } from './untyped.js';

const MAX_REPLACEMENTS = 1000;

/** One value that a resolver may replace. */
export class ResolutionContext {
  replaced = false;
  replacedValue: Untyped;

  constructor(
    /** The object that is being rendered. */
    readonly obj: ApiObject,
    /** The path to the value. */
    readonly key: string[],
    readonly value: Untyped,
  ) {}

  /** Puts another value in its place, which the resolvers then see in turn. */
  replaceValue(newValue: Untyped): void {
    this.replacedValue = newValue;
    this.replaced = true;
  }
}

/** Sees every value of every object before it is written, and may replace it. */
export interface IResolver {
  resolve(context: ResolutionContext): void;
}

/** Replaces a `Lazy` with what it produces. */
export class LazyResolver implements IResolver {
  resolve(context: ResolutionContext): void {
    if (isLazy(context.value)) context.replaceValue(context.value.produce());
  }
}

/** Replaces anything that has a `resolve` method with its result. */
export class ImplicitTokenResolver implements IResolver {
  resolve(context: ResolutionContext): void {
    if (typeof context.value.resolve === 'function') context.replaceValue(context.value.resolve());
  }
}

/** Turns a union such as `IntOrString` into `{value}`, which the generated `toJson` then unwraps. */
export class NumberStringUnionResolver implements IResolver {
  resolve(context: ResolutionContext): void {
    const inner: unknown = context.value.value;
    const isScalar = typeof inner === 'string' || typeof inner === 'number';
    if (isScalar && !isPlainMap(context.value)) context.replaceValue({ value: inner });
  }
}

export const BUILT_IN_RESOLVERS: readonly IResolver[] = [
  new LazyResolver(),
  new ImplicitTokenResolver(),
  new NumberStringUnionResolver(),
];

/** A copy of `value` in which the app's resolvers have replaced what they know. With no object, only the built-in ones apply. */
export function resolve(key: string[], value: Untyped, apiObject?: ApiObject): Untyped {
  return new Resolution(apiObject).walk([...key], value);
}

class Resolution {
  readonly #resolvers: readonly IResolver[];
  /** If not, plain data is shown to no resolver, since the built-in ones leave it alone. */
  readonly #hasOwnResolvers: boolean;

  constructor(private readonly apiObject?: ApiObject) {
    const root = apiObject?.node.root as { resolvers?: readonly IResolver[] } | undefined;
    this.#resolvers = root?.resolvers ?? BUILT_IN_RESOLVERS;
    this.#hasOwnResolvers = this.#resolvers.some((resolver) => !BUILT_IN_RESOLVERS.includes(resolver));
  }

  walk(key: string[], value: unknown): unknown {
    if (key.length > LIMITS.nesting) {
      const start = key.slice(0, 6).join('.');
      throw new Error(`'${start}…' is nested more than ${LIMITS.nesting} deep. Does a value contain itself?`);
    }
    const current = this.#hasOwnResolvers || mayResolve(value) ? this.#replaced([...key], value) : value;
    if (Array.isArray(current)) return current.map((item, index) => this.#child(key, `${index}`, item));
    if (!isPlainMap(current)) return current;
    const copy: DataMap = {};
    for (const field of Object.keys(current)) setOwn(copy, field, this.#child(key, field, current[field]));
    return copy;
  }

  #child(key: string[], step: string, value: unknown): unknown {
    const isScalar = typeof value !== 'object' && typeof value !== 'function';
    if (isScalar && !this.#hasOwnResolvers) return value;
    key.push(step);
    const resolved = this.walk(key, value);
    key.pop();
    return resolved;
  }

  #replaced(key: string[], original: unknown): unknown {
    let current = original;
    for (let round = 0; round < MAX_REPLACEMENTS; round++) {
      if (current === null || current === undefined) return current;
      // Without an object only the built-in resolvers run, and they never read it.
      const context = new ResolutionContext(this.apiObject as ApiObject, key, current);
      for (const resolver of this.#resolvers) {
        resolver.resolve(context);
        if (context.replaced) break;
      }
      if (!context.replaced) return current;
      current = context.replacedValue;
    }
    throw new Error(
      `A resolver replaces '${key.join('.')}' without end. Make it leave its own result alone.`,
    );
  }
}

/** Whether a built-in resolver could replace a value. */
function mayResolve(value: unknown): boolean {
  const isData = Array.isArray(value) || isPlainMap(value);
  return !isData || 'resolve' in value;
}
