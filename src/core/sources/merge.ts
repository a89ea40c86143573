import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import type { Rendered } from './types.js';

export type Merged = Required<Omit<Rendered, 'namespace'>> & Pick<Rendered, 'namespace'>;

/** Joins what several sources rendered. They have a namespace together only if they agree on it. */
export function merge(parts: readonly Rendered[]): Merged {
  const namespaces = new Set(parts.flatMap(({ namespace }) => namespace ?? []));
  return {
    namespace: namespaces.size === 1 ? [...namespaces][0] : undefined,
    objects: parts.flatMap((part) => part.objects),
    resources: parts.flatMap((part) => part.resources ?? part.objects.map((source) => ({ source }))),
    apps: parts.flatMap((part) => part.apps ?? []),
    oamApps: parts.flatMap((part) => part.oamApps ?? []),
    workflows: parts.flatMap((part) => part.workflows ?? []),
    constructRuns: parts.flatMap((part) => part.constructRuns ?? []),
    unseen: parts.flatMap((part) => part.unseen ?? []),
    faults: parts.flatMap((part) => part.faults ?? []),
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
  const problems = outcomes.flatMap((outcome): readonly Problem[] => {
    if (outcome.status === 'fulfilled') return [];
    if (outcome.reason instanceof UserError) return outcome.reason.problems;
    throw outcome.reason;
  });
  throwIfErrors(problems);
  return merge(outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : [])));
}
