import { listAt, stringAt, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';

export interface Health {
  /** `failed` will not recover without a change; `progressing` may. */
  readonly state: 'healthy' | 'progressing' | 'failed' | 'terminating';
  /** One line, such as `1 of 3 replicas ready`. Empty where there is nothing to add. */
  readonly message: string;
}

export const healthy = (message = ''): Health => ({ state: 'healthy', message });
export const progressing = (message: string): Health => ({ state: 'progressing', message });
export const failed = (message: string): Health => ({ state: 'failed', message });

/** The status is older than the object's last change. */
export const AWAITING_CONTROLLER = progressing('waiting for its controller');

/** The condition of this type, if it has this status. */
export function conditionOf(object: KubeObject, type: string, status: 'True' | 'False' | 'Unknown'): unknown {
  return listAt(object, ['status', 'conditions']).find(
    (condition) => stringAt(condition, ['type']) === type && stringAt(condition, ['status']) === status,
  );
}

/** `Reason: message` of a condition or a container's state. */
export function explanationOf(state: unknown): string {
  return [stringAt(state, ['reason']), stringAt(state, ['message'])].filter(Boolean).join(': ');
}

/** The server leaves out a count that is zero. */
export function countAt(object: KubeObject, ...path: string[]): number | undefined {
  const value = valueAt(object, path);
  return typeof value === 'number' ? value : undefined;
}
