import { analysisRoutes } from './analyses.js';
import { diagnoseRoute } from './diagnose.js';
import { federationRoutes } from './federation.js';
import { policyRoutes } from './policies.js';
import { rbacRoutes } from './rbac.js';
import { resourceRoutes } from './resources.js';
import type { Route } from './route.js';
import { snapshotRoutes } from './snapshots.js';
import { statusRoutes } from './status.js';
import { viewRoutes } from './views.js';

/** Each is served under every API version. */
export const ROUTES: readonly Route[] = [
  ...viewRoutes,
  ...resourceRoutes,
  ...analysisRoutes,
  ...rbacRoutes,
  ...policyRoutes,
  ...snapshotRoutes,
  ...federationRoutes,
  diagnoseRoute,
  ...statusRoutes,
];
