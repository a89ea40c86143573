import { expect, test } from 'vitest';
import { app, deployment, findingsOf, make, reads } from '../graph/fixtures.js';

const check = (objects) => findingsOf(objects, { only: ['runtime'] });
const autoscaler = (spec) =>
  make('HorizontalPodAutoscaler.autoscaling', 'web', {
    spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' }, ...spec },
  });
const requests = { resources: { requests: { cpu: 1 } } };

test.each([
  [{ minAvailable: 2 }, 2, true],
  [{ minAvailable: 1 }, 2, false],
  [{ minAvailable: 1 }, undefined, true],
  [{ minAvailable: 1 }, 0, false],
  [{ minAvailable: '51%' }, 2, true],
  [{ minAvailable: '50%' }, 2, false],
  [{ maxUnavailable: 0 }, 3, true],
  [{ maxUnavailable: '1%' }, 3, false],
])('the budget %j with %j replicas', async (spec, replicas, isBlocking) => {
  const web = app('web', requests);
  const budget = make('PodDisruptionBudget.policy', 'web', { spec: { selector: { app: 'web' }, ...spec } });
  const objects = [{ ...web, spec: { ...(web.spec as object), replicas } }, budget];
  expect(await check(objects)).toEqual(
    isBlocking ? ['warning runtime/no-eviction PodDisruptionBudget/web'] : [],
  );
});

test('an autoscaler may add the replicas that a budget needs', async () => {
  const budget = make('PodDisruptionBudget.policy', 'web', {
    spec: { selector: { app: 'web' }, minAvailable: 1 },
  });
  expect(await check([app('web', requests), budget, autoscaler({ maxReplicas: 3 })])).toEqual([]);
});

const metric = (name, type = 'Utilization') => ({ metrics: [{ resource: { name, target: { type } } }] });
const noRequest = (resource) => [`warning runtime/no-request HorizontalPodAutoscaler/web ${resource}`];

test.each([
  [{}, {}, noRequest('cpu')],
  [metric('memory'), requests, noRequest('memory')],
  [metric('cpu'), requests, []],
  [metric('cpu'), { resources: { limits: { cpu: 1 } } }, []],
  [metric('cpu', 'AverageValue'), {}, []],
])('the autoscaler %j of a container with %j', async (spec, container, expected) => {
  expect(await check([app('web', container), autoscaler(spec)])).toEqual(expected);
});

test('a LimitRange supplies the request', async () => {
  const range = make('LimitRange', 'defaults', { spec: { limits: [{ defaultRequest: { cpu: 1 } }] } });
  expect(await check([app('web'), autoscaler({}), range])).toEqual([]);
});

test.each([
  [['system'], ['warning runtime/subject-namespace /ClusterRoleBinding/b']],
  [['system', 'shop'], []],
])('subjects in %j', async (namespaces, expected) => {
  const subjects = namespaces.map((namespace) => ({ kind: 'ServiceAccount', name: 'agent', namespace }));
  const binding = make('ClusterRoleBinding.rbac.authorization.k8s.io', 'b', { subjects });
  expect(await check([binding, make('ServiceAccount', 'shop/agent')])).toEqual(expected);
});

test('a variable cannot read binaryData', async () => {
  const settings = make('ConfigMap', 'settings', { data: { a: '1' }, binaryData: { b: 'MQ==' } });
  const readers = ['a', 'b'].map((key) => deployment(key, reads('configMap', 'settings', key)));
  expect(await check([settings, ...readers])).toEqual(['error runtime/binary-key Deployment/b b']);
});

test('a misspelt hook event is an error', async () => {
  const hook = make('ConfigMap', 'a', { metadata: { annotations: { 'helm.sh/hook': 'pre-instal' } } });
  expect(await check([hook])).toEqual(['error hook/unknown-event ConfigMap/a']);
});
