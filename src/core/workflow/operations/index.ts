import { applyRemaining, deploy } from '../steps/components.js';
import { suspend } from '../steps/suspend.js';
import {
  applyComponent,
  deployment,
  listClusters,
  loadComponents,
  loadPolicies,
  topologyPlacements,
} from './components.js';
import { createConfig, deleteConfig, listConfigs, readConfig } from './config.js';
import { sendEmail } from './email.js';
import { collectEndpoints } from './endpoints.js';
import { conditionalWait, fail, log, message, requirement, stop, variable } from './flow.js';
import { request } from './http.js';
import { apply, list, read, remove } from './kube.js';
import { checkMetric } from './metrics.js';
import type { Operation } from './operation.js';

/** By `#provider` and `#do`. */
export const OPERATIONS: ReadonlyMap<string, Operation> = new Map([
  ['builtin/break', stop],
  ['builtin/fail', fail],
  ['builtin/message', message],
  ['builtin/suspend', { read: suspend }],
  ['builtin/var', variable],
  ['builtin/wait', conditionalWait],
  ['config/create', createConfig],
  ['config/delete', deleteConfig],
  ['config/list', listConfigs],
  ['config/read', readConfig],
  ['email/send', sendEmail],
  ['http/do', request],
  ['keelson/require', requirement],
  ['kube/apply', apply],
  ['kube/delete', remove],
  ['kube/list', list],
  ['kube/read', read],
  ['metrics/check', checkMetric],
  ['multicluster/deploy', deployment(deploy)],
  ['multicluster/list-clusters', listClusters],
  ['multicluster/placements', topologyPlacements],
  ['oam/apply-component', applyComponent],
  ['oam/apply-remaining', deployment(applyRemaining)],
  ['oam/load', loadComponents],
  ['oam/load-policies', loadPolicies],
  ['query/endpoints', collectEndpoints],
  ['util/log', log],
]);
