import { listAt, stringAt } from '../objects/data.js';
import { groupOf, type KubeObject } from '../objects/object.js';
import { podHealth } from './pod.js';
import {
  AWAITING_CONTROLLER,
  conditionOf,
  countAt,
  explanationOf,
  failed,
  type Health,
  healthy,
  progressing,
} from './status.js';
import {
  daemonSetHealth,
  deploymentHealth,
  jobHealth,
  replicaSetHealth,
  statefulSetHealth,
} from './workloads.js';

export type { Health };

type Rule = (object: KubeObject) => Health;

/** Until their controller has written a status, these kinds' counts would all read as zero. */
const WORKLOAD_RULES = new Map<string, Rule>([
  ['apps/Deployment', deploymentHealth],
  ['apps/StatefulSet', statefulSetHealth],
  ['apps/DaemonSet', daemonSetHealth],
  ['apps/ReplicaSet', replicaSetHealth],
  ['/ReplicationController', replicaSetHealth],
]);

const RULES = new Map<string, Rule>([
  ...WORKLOAD_RULES,
  ['/Pod', podHealth],
  ['batch/Job', jobHealth],
  ['/PersistentVolumeClaim', claimHealth],
  ['/Service', serviceHealth],
  ['apiextensions.k8s.io/CustomResourceDefinition', definitionHealth],
  ['apiregistration.k8s.io/APIService', apiServiceHealth],
]);

/** Judges a live object by its own status. A kind that reports none is healthy once it exists. */
export function healthOf(object: KubeObject): Health {
  if (object.metadata.deletionTimestamp) return { state: 'terminating', message: 'being deleted' };
  const type = `${groupOf(object.apiVersion)}/${object.kind}`;
  const generation = countAt(object, 'metadata', 'generation') ?? 0;
  const ifUnreported = WORKLOAD_RULES.has(type) ? 0 : generation;
  const observed = countAt(object, 'status', 'observedGeneration') ?? ifUnreported;
  if (observed < generation) return AWAITING_CONTROLLER;
  return (RULES.get(type) ?? conventionalHealth)(object);
}

/** The conditions that most controllers of custom resources agree on. */
function conventionalHealth(object: KubeObject): Health {
  const stalled = conditionOf(object, 'Stalled', 'True');
  if (stalled) return failed(explanationOf(stalled) || 'stalled');
  const pending =
    conditionOf(object, 'Reconciling', 'True') ??
    conditionOf(object, 'Ready', 'False') ??
    conditionOf(object, 'Ready', 'Unknown');
  return pending ? progressing(explanationOf(pending) || 'not ready') : healthy();
}

function claimHealth(object: KubeObject): Health {
  const phase = stringAt(object, ['status', 'phase']);
  if (phase === 'Lost') return failed('its volume is gone');
  return phase === 'Bound' ? healthy() : progressing('waiting for a volume');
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
