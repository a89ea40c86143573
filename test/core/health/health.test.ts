import { expect, test } from 'vitest';
import { healthOf, resultOfTask } from '../../../src/core/health/rules.js';

function object(type: string, status: unknown, spec: unknown = {}, metadata = {}) {
  const [apiVersion, kind] = type.split(' ');
  return { apiVersion, kind, metadata: { name: 'x', generation: 2, ...metadata }, spec, status };
}

const app = (kind: string, status: object, spec: object = {}) =>
  object(`apps/v1 ${kind}`, { observedGeneration: 2, ...status }, { replicas: 3, ...spec });
const conditions = (type: string, status: string, reason?: string) => ({
  conditions: [{ type, status, reason }],
});
const containers = (status: object) => ({ containerStatuses: [{ name: 'web', ...status }] });
const rolledOut = { replicas: 3, updatedReplicas: 3, availableReplicas: 3, readyReplicas: 3 };
const partitioned = { updateStrategy: { rollingUpdate: { partition: 2 } } };
const crashing = containers({
  state: { waiting: { reason: 'CrashLoopBackOff' } },
  lastState: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
});

test.for([
  [app('Deployment', rolledOut), 'healthy: 3 of 3 replicas ready'],
  [app('Deployment', {}, { replicas: 0 }), 'healthy: 0 of 0 replicas ready'],
  [app('Deployment', { ...rolledOut, observedGeneration: 1 }), 'progressing: waiting for its controller'],
  [app('Deployment', { ...rolledOut, updatedReplicas: 1 }), 'progressing: 1 of 3 replicas updated'],
  [
    app('Deployment', { ...rolledOut, replicas: 4 }),
    'progressing: waiting to replace or remove 1 of its replicas',
  ],
  [app('Deployment', conditions('Progressing', 'False', 'TooSlow')), 'failed: TooSlow'],
  [app('StatefulSet', { ...rolledOut, updatedReplicas: 1 }), 'progressing: 1 of 3 replicas updated'],
  [app('StatefulSet', { ...rolledOut, updatedReplicas: 1 }, partitioned), 'healthy: 3 of 3 replicas ready'],
  [object('apps/v1 DaemonSet', {}), 'progressing: waiting for its controller'],
  [
    app('DaemonSet', { desiredNumberScheduled: 2, updatedNumberScheduled: 2 }),
    'progressing: 0 of 2 replicas ready',
  ],
  [object('batch/v1 Job', { active: 1 }), 'progressing: 0 of 1 completed'],
  [object('batch/v1 Job', conditions('Complete', 'True')), 'healthy: completed'],
  [
    object('batch/v1 Job', conditions('Failed', 'True', 'BackoffLimitExceeded')),
    'failed: BackoffLimitExceeded',
  ],
  [object('argoproj.io/v1alpha1 Workflow', { phase: 'Running' }), 'progressing: Running'],
  [object('argoproj.io/v1alpha1 Workflow', { phase: 'Succeeded' }), 'healthy: completed'],
  [object('argoproj.io/v1alpha1 Workflow', { phase: 'Error', message: 'no Pod' }), 'failed: no Pod'],
  [object('v1 Pod', conditions('Ready', 'True')), 'healthy: '],
  [object('v1 Pod', conditions('PodScheduled', 'False', 'Unschedulable')), 'progressing: Unschedulable'],
  [object('v1 Pod', crashing), 'failed: container web: CrashLoopBackOff; exited with code 137 (OOMKilled)'],
  [
    object('v1 Pod', containers({ state: { waiting: { reason: 'ErrImagePull' } } })),
    'progressing: container web: ErrImagePull',
  ],
  [object('v1 Pod', { phase: 'Failed', reason: 'Evicted' }), 'failed: Evicted'],
  [object('v1 PersistentVolumeClaim', { phase: 'Pending' }), 'progressing: waiting for a volume'],
  [object('v1 Service', {}, { type: 'LoadBalancer' }), 'healthy: no external address yet'],
  [object('apiextensions.k8s.io/v1 CustomResourceDefinition', {}), 'progressing: not established yet'],
  [object('example.com/v1 Deployment', undefined), 'healthy: '],
  [
    object('example.com/v1 Widget', conditions('Ready', 'False', 'Issuing')),
    'progressing: Ready is False: Issuing',
  ],
  [object('example.com/v1 Widget', conditions('Available', 'False')), 'progressing: Available is False'],
  [
    object('example.com/v1 Widget', conditions('Programmed', 'Unknown')),
    'progressing: Programmed is Unknown',
  ],
  [object('example.com/v1 Widget', conditions('Degraded', 'True')), 'progressing: Degraded is True'],
  [
    object('example.com/v1 Widget', {
      conditions: [{ type: 'Ready', status: 'True', observedGeneration: 1 }],
    }),
    'progressing: waiting for its controller',
  ],
  [object('core.oam.dev/v1beta1 Application', { status: 'workflowFailed' }), 'failed: workflowFailed'],
  [
    app('Deployment', { ...rolledOut, ...conditions('Progressing', 'False', 'TooSlow') }),
    'healthy: 3 of 3 replicas ready',
  ],
  [
    app('Deployment', { replicas: 3, ...conditions('Available', 'False') }, { paused: true }),
    'progressing: paused, with too few replicas available',
  ],
  [object('example.com/v1 Widget', conditions('Stalled', 'True', 'BadSpec')), 'failed: BadSpec'],
  [object('v1 ConfigMap', undefined, {}, { deletionTimestamp: 'now' }), 'terminating: being deleted'],
] as const)('$0.kind is $1', ([live, expected]) => {
  const { state, message } = healthOf(live);
  expect(`${state}: ${message}`).toBe(expected);
});

test.for([
  [object('batch/v1 Job', conditions('Complete', 'True')), 'succeeded'],
  [object('batch/v1 Job', conditions('FailureTarget', 'True'), {}, { deletionTimestamp: 'now' }), 'failed'],
  [object('batch/v1 Job', {}, { suspend: true }), undefined],
  [object('v1 Pod', { phase: 'Succeeded' }), 'succeeded'],
  [object('v1 Pod', { phase: 'Failed' }), 'failed'],
  [object('v1 Pod', crashing), undefined],
  [object('argoproj.io/v1alpha1 Workflow', { phase: 'Failed' }), 'failed'],
  [object('argoproj.io/v1alpha1 Workflow', undefined), undefined],
])('the result of task %# is known only once it has ended', ([task, result]) => {
  expect(resultOfTask(task)).toBe(result);
});
