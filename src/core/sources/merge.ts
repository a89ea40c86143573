import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import type { Rendered } from './types.js';
import { NotAvailable } from './unseen.js';

export type Merged = Required<Omit<Rendered, 'namespace'>> & Pick<Rendered, 'namespace'>;

/** Joins what several sources rendered. They have a namespace together only if they agree on it. */
export function merge(parts: readonly Rendered[]): Merged {
  const namespaces = new Set(parts.flatMap(({ namespace }) => namespace ?? []));
  return {
    namespace: namespaces.size === 1 ? [...namespaces][0] : undefined,
    objects: parts.flatMap((part) => part.objects),
    resources: parts.flatMap((part) => part.resources ?? part.objects.map((source) => ({ source }))),
    apps: parts.flatMap((part) => part.apps ?? []),
    builds: parts.flatMap((part) => part.builds ?? []),
    oamApps: parts.flatMap((part) => part.oamApps ?? []),
    workflows: parts.flatMap((part) => part.workflows ?? []),
    constructRuns: parts.flatMap((part) => part.constructRuns ?? []),
    unseen: parts.flatMap((part) => part.unseen ?? []),
    faults: parts.flatMap((part) => part.faults ?? []),
    hasOnlyDefaults: parts.some((part) => part.hasOnlyDefaults),
    warnings: parts.flatMap((part) => part.warnings ?? []),
    inputs: [...new Set(parts.flatMap((part) => part.inputs ?? []))],
  };
}

/** Renders the items at once and merges the results. Throws the problems of all that failed together. */
export async function renderEach<T>(
  items: Iterable<T>,
  render: (item: T) => Promise<Rendered>,
): Promise<Merged> {
  const outcomes = await Promise.allSettled(Array.from(items, render));
  const errors: unknown[] = outcomes.flatMap((outcome) =>
    outcome.status === 'rejected' ? outcome.reason : [],
  );
  if (errors.length > 0 && errors.every((error) => error instanceof NotAvailable)) throw errors[0];
  const problems = errors.flatMap((error): readonly Problem[] => {
    if (error instanceof UserError) return error.problems;
    throw error;
  });
  throwIfErrors(problems);
  return merge(outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : [])));
}
