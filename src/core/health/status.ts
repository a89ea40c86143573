import { listAt, stringAt, valueAt } from '../objects/data.js';
import { groupOf, type KubeObject } from '../objects/object.js';

export interface Health {
  /** `failed` will not recover without a change; `progressing` may. */
  readonly state: 'healthy' | 'progressing' | 'failed' | 'terminating';
  /** One line, such as `1 of 3 replicas ready`. Empty where there is nothing to add. */
  readonly message: string;
}

/** What an object does not say about itself. `HealthContexts` reads it from a cluster. */
export interface HealthContext {
  /** A condition that replaces the rule of the object's kind. For a Pod it may be the phase `Succeeded`. */
  readonly waitFor?: string;
  /** For a pending claim: the binding mode of its StorageClass, or why that is not known. */
  readonly volumeBinding?: 'Immediate' | 'WaitForFirstConsumer' | 'no-such-class' | 'unreadable';
  /** For a custom resource without a status: whether a controller is expected to write one. */
  readonly firstStatus?: 'expected' | 'possible';
}

export const healthy = (message = ''): Health => ({ state: 'healthy', message });
export const progressing = (message: string): Health => ({ state: 'progressing', message });
export const failed = (message: string): Health => ({ state: 'failed', message });

/** Of a task that has done its work. */
export const COMPLETED = healthy('completed');
export const AWAITING_CONTROLLER = progressing('waiting for its controller');

/** The condition of this type. If a status is given, the condition must have it. */
export function conditionOf(
  object: KubeObject,
  type: string,
  status?: 'True' | 'False' | 'Unknown',
): unknown {
  return listAt(object, ['status', 'conditions']).find(
    (condition) =>
      stringAt(condition, ['type']) === type && (!status || stringAt(condition, ['status']) === status),
  );
}

/** `Reason: message` of a condition or a container's state. */
export function explanationOf(state: unknown): string {
  return [stringAt(state, ['reason']), stringAt(state, ['message'])].filter(Boolean).join(': ');
}

/** `Type is Status: Reason: message`. */
export function describeCondition(condition: unknown): string {
  const summary = `${stringAt(condition, ['type'])} is ${stringAt(condition, ['status'])}`;
  return [summary, explanationOf(condition)].filter(Boolean).join(': ');
}

/** Whether a status or a condition describes an earlier generation of the object. */
export function isOutdated(report: unknown, object: KubeObject): boolean {
  // Some controllers write the number as a string.
  const observed = Number(valueAt(report, ['observedGeneration']) ?? Number.NaN);
  return observed < (countAt(object, 'metadata', 'generation') ?? 0);
}

/** `apps/Deployment`, or `/Pod` in the core group. */
export function groupKindOf({ apiVersion, kind }: KubeObject): string {
  return `${groupOf(apiVersion)}/${kind}`;
}

/** The server leaves out a count that is zero. */
export function countAt(object: KubeObject, ...path: string[]): number | undefined {
  const value = valueAt(object, path);
  return typeof value === 'number' ? value : undefined;
}
