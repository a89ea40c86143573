import { describeApp } from '../ledger/app.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import type { Problem } from '../objects/errors.js';
import type { Consent } from './types.js';

/** Two environments with one app name, namespace and cluster share a ledger, so each would prune the other. */
export function otherEnvironment(
  { app, environment }: Session,
  { latest }: Ledger,
  consent: Consent,
): Problem[] {
  const shippedFrom = latest?.environment;
  if (consent.force || !environment || !shippedFrom || shippedFrom === environment) return [];
  return [
    {
      severity: 'error',
      code: 'up/other-environment',
      message: `${describeApp(app)} was shipped from the environment "${shippedFrom}", not from "${environment}".`,
      next: 'Give each environment its own name, namespace or context. If the environment was renamed, add --force.',
    },
  ];
}
