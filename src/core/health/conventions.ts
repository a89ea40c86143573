import { stringAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import {
  AWAITING_CONTROLLER,
  conditionOf,
  describeCondition,
  explanationOf,
  failed,
  type Health,
  type HealthContext,
  healthy,
  isOutdated,
  progressing,
} from './status.js';

/** Conditions that sum up an object. Each must be true if it is there. */
const SUMMARIES = ['Ready', 'Available'];
/** Without a summary, these must be true if they are there, and the next ones must not be. */
const GOOD_SIGNS = ['Healthy', 'Synced', 'Reconciled', 'Accepted', 'Programmed', 'Succeeded'];
const BAD_SIGNS = ['Degraded', 'Failed'];

/** A running controller writes its first status within this time. */
const FIRST_STATUS_MS = 10_000;

/** The rule for kinds without one of their own. It reads the conditions that most controllers agree on. */
export function conventionalHealth(object: KubeObject, { firstStatus }: HealthContext): Health {
  if (firstStatus) return healthWithoutStatus(object, firstStatus);
  const conditions = (types: string[], status?: 'True'): unknown[] =>
    types.map((type) => conditionOf(object, type, status)).filter(Boolean);

  const summaries = conditions(SUMMARIES);
  if (summaries.some((condition) => isOutdated(condition, object))) return AWAITING_CONTROLLER;
  const stalled = conditionOf(object, 'Stalled', 'True');
  if (stalled) return failed(explanationOf(stalled) || 'stalled');

  const hasSummary = summaries.length > 0;
  const required = hasSummary ? summaries : conditions(GOOD_SIGNS);
  const [obstacle] = [
    ...required.filter((condition) => stringAt(condition, ['status']) !== 'True'),
    ...conditions(hasSummary ? ['Reconciling'] : ['Reconciling', ...BAD_SIGNS], 'True'),
  ];
  return obstacle ? progressing(describeCondition(obstacle)) : healthy();
}

/** Many kinds allow a status that nothing ever writes, so a missing status is waited for only if one is expected. */
function healthWithoutStatus(object: KubeObject, firstStatus: HealthContext['firstStatus']): Health {
  const ageMs = Date.now() - Date.parse(stringAt(object, ['metadata', 'creationTimestamp']) ?? '');
  // The age is negative where this machine's clock is behind the cluster's.
  const isNew = Math.abs(ageMs) < FIRST_STATUS_MS;
  if (firstStatus === 'expected' || isNew) return progressing('its controller has not written a status yet');
  return healthy('exists, but no controller has reported on it');
}
