import { listAt, stringAt, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { APPLICATION, applicationHealth } from './application.js';
import { argoWorkflowHealth } from './argo-workflow.js';
import { claimHealth } from './claim.js';
import { conventionalHealth } from './conventions.js';
import { hasEnded, podHealth } from './pod.js';
import {
  AWAITING_CONTROLLER,
  COMPLETED,
  conditionOf,
  countAt,
  describeCondition,
  explanationOf,
  failed,
  groupKindOf,
  type Health,
  type HealthContext,
  healthy,
  isOutdated,
  progressing,
} from './status.js';
import {
  daemonSetHealth,
  deploymentHealth,
  hasTimeToLive,
  jobHealth,
  replicaSetHealth,
  statefulSetHealth,
} from './workloads.js';

export type { Health };

type Rule = (object: KubeObject, context: HealthContext) => Health;

/** By `group/Kind`. Every other kind gets `conventionalHealth`. */
const RULES = new Map<string, Rule>([
  ['apps/Deployment', onceObserved(deploymentHealth)],
  ['apps/StatefulSet', onceObserved(statefulSetHealth)],
  ['apps/DaemonSet', onceObserved(daemonSetHealth)],
  ['apps/ReplicaSet', onceObserved(replicaSetHealth)],
  ['/ReplicationController', onceObserved(replicaSetHealth)],
  ['/Pod', podHealth],
  ['batch/Job', jobHealth],
  ['argoproj.io/Workflow', argoWorkflowHealth],
  ['/PersistentVolumeClaim', claimHealth],
  ['/Service', serviceHealth],
  ['apiextensions.k8s.io/CustomResourceDefinition', definitionHealth],
  ['apiregistration.k8s.io/APIService', apiServiceHealth],
  [APPLICATION, applicationHealth],
]);

/** The health of a live object, by its own status. A kind that reports none is healthy once it exists. */
export function healthOf(object: KubeObject, context: HealthContext = {}): Health {
  if (isTerminating(object)) return { state: 'terminating', message: 'being deleted' };
  if (isOutdated(object.status, object)) return AWAITING_CONTROLLER;
  const rule = RULES.get(groupKindOf(object)) ?? conventionalHealth;
  const health = rule(object, context);
  return context.waitFor ? awaitedHealth(object, context.waitFor, health) : health;
}

/** Undefined for an object that is only in the sources, and for a kind such as ConfigMap, which merely exists. */
export function reportedHealth({ live, object }: { live?: unknown; object: KubeObject }): Health | undefined {
  if (!live) return undefined;
  const health = healthOf(object);
  const hasStatus = valueAt(object, ['status', 'conditions']) || valueAt(object, ['status', 'phase']);
  return hasStatus || health.state !== 'healthy' || health.message !== '' ? health : undefined;
}

/** How a Job, a Pod or an Argo Workflow has ended, even if it is being deleted. Undefined while it has not. */
export function resultOfTask(task: KubeObject): 'succeeded' | 'failed' | undefined {
  // The kubelet keeps trying to run the containers of a Pod that has not ended.
  if (groupKindOf(task) === '/Pod' && !hasEnded(task)) return undefined;
  const health = RULES.get(groupKindOf(task))?.(task, {});
  if (health === COMPLETED) return 'succeeded';
  return health?.state === 'failed' ? 'failed' : undefined;
}

/** A Job that is deleted because it has finished keeps its result. */
function isTerminating(object: KubeObject): boolean {
  if (!object.metadata.deletionTimestamp) return false;
  return !hasTimeToLive(object) || jobHealth(object).state === 'progressing';
}

/** Only what the user waits for makes the object healthy, but a failure by its own rule still counts. */
function awaitedHealth(object: KubeObject, waitFor: string, own: Health): Health {
  if (groupKindOf(object) === '/Pod' && waitFor === 'Succeeded') {
    return own.state === 'healthy' && !hasEnded(object) ? progressing('running') : own;
  }
  const condition = conditionOf(object, waitFor);
  if (isOutdated(condition, object)) return AWAITING_CONTROLLER;
  if (stringAt(condition, ['status']) === 'True') return healthy(`${waitFor} is True`);
  if (own.state === 'failed') return own;
  return progressing(condition ? describeCondition(condition) : `it has no condition ${waitFor} yet`);
}

/** Until its controller has written a status, all of a workload's counts would read as zero. */
function onceObserved(rule: Rule): Rule {
  return (object, context) => {
    const observed = countAt(object, 'status', 'observedGeneration') ?? 0;
    const generation = countAt(object, 'metadata', 'generation') ?? 0;
    return observed < generation ? AWAITING_CONTROLLER : rule(object, context);
  };
}

/** Many clusters never give a LoadBalancer an address, and the Service works inside them all the same. */
function serviceHealth(object: KubeObject): Health {
  const isBalanced = stringAt(object, ['spec', 'type']) === 'LoadBalancer';
  const hasAddress = listAt(object, ['status', 'loadBalancer', 'ingress']).length > 0;
  return healthy(isBalanced && !hasAddress ? 'no external address yet' : '');
}

function definitionHealth(object: KubeObject): Health {
  const clash = conditionOf(object, 'NamesAccepted', 'False');
  if (clash) return failed(explanationOf(clash));
  return conditionOf(object, 'Established', 'True') ? healthy() : progressing('not established yet');
}

function apiServiceHealth(object: KubeObject): Health {
  if (conditionOf(object, 'Available', 'True')) return healthy();
  return progressing(explanationOf(conditionOf(object, 'Available', 'False')) || 'not available yet');
}
