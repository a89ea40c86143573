import { type Problem, UserError } from '../objects/errors.js';
import type { Unseen } from '../objects/unseen.js';
import type { Rendered } from './types.js';

/** Something that a render needs cannot be had, although the sources may be right. */
export class NotAvailable extends UserError {}

/** What is known about a part of the sources before it is rendered. */
export interface Expectation extends Omit<Unseen, 'message' | 'next'> {
  /** The subject of a sentence, such as `The chart "redis"`. */
  what: string;
}

export function unseenOf({ what, ...hints }: Expectation, cause: { message: string; next?: string }): Unseen {
  return { ...hints, message: `${what} was not rendered. ${cause.message}`, next: cause.next };
}

export function unseenProblem({ message, at, next }: Unseen, severity: Problem['severity']): Problem {
  return { severity, code: 'source/not-seen', message, at, next };
}

/** Lists a part as unseen if what it needs is not available. */
export async function orUnseen(expectation: Expectation, render: () => Promise<Rendered>): Promise<Rendered> {
  try {
    return await render();
  } catch (error) {
    if (!(error instanceof NotAvailable)) throw error;
    return { objects: [], unseen: [unseenOf(expectation, error)] };
  }
}
