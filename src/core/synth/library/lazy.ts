import type { Untyped } from './untyped.js';

export interface IAnyProducer {
  produce(): Untyped;
}

/** A value that is computed when the app is synthesized. */
export class Lazy {
  static any(producer: IAnyProducer): Untyped {
    return new Lazy(producer);
  }

  private constructor(private readonly producer: IAnyProducer) {}

  produce(): Untyped {
    return this.producer.produce();
  }
}

/** Also true of a `Lazy` made by an installed cdk8s, which has no mark but its class name. */
export function isLazy(value: unknown): value is Lazy {
  if (value instanceof Lazy) return true;
  const other = value as Partial<Lazy> | null | undefined;
  return typeof other?.produce === 'function' && other.constructor?.name === 'Lazy';
}
