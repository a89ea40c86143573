import type { HealthCheck as DefinitionCheck } from './definition-check.js';
import type { Health } from './status.js';

/** A definition's health policy and custom status, for one component or trait in one cluster. */
export interface HealthCheck extends DefinitionCheck {
  cluster: string;
}

/** The health of one object, as `up` and `status` show it. */
export interface HealthReport {
  id: string;
  state: Health['state'] | 'missing' | 'unknown';
  message: string;
  details?: Record<string, string>;
}
