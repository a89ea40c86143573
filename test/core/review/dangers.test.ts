import { expect, test } from 'vitest';
import { configMap, object, reading, reportObjects, service, workload } from './support.js';

const RBAC = 'rbac.authorization.k8s.io/v1';
const claim = (spec = {}, metadata = {}) =>
  object(
    'v1',
    'PersistentVolumeClaim',
    'data',
    { spec: { resources: { requests: { storage: '2Gi' } }, ...spec } },
    metadata,
  );
const database = (replicas, policy) =>
  workload('db', {
    kind: 'StatefulSet',
    spec: { replicas, volumeClaimTemplates: [claim()], persistentVolumeClaimRetentionPolicy: policy },
  });
const role = (resources, verbs, resourceNames?) =>
  object(RBAC, 'Role', 'reader', { rules: [{ apiGroups: [''], resources, verbs, resourceNames }] });
const binding = (name, ...users) =>
  object(RBAC, 'ClusterRoleBinding', name, {
    roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: users.map((user) => ({ kind: 'User', name: user })),
  });
const bindingIn = (namespace) => ({
  ...binding('x', 'a'),
  kind: 'RoleBinding',
  metadata: { name: 'x', namespace },
});
const ingress = (host, path, name = 'web') =>
  object('networking.k8s.io/v1', 'Ingress', name, {
    spec: { rules: [{ host, http: { paths: [{ path }] } }] },
  });
const route = (gateway) =>
  object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', {
    spec: { parentRefs: [{ name: gateway }], hostnames: ['a.example.com'], rules: [{}] },
  });
const policy = (spec = {}, name = 'guard') =>
  object('networking.k8s.io/v1', 'NetworkPolicy', name, { spec: { podSelector: {}, ...spec } });
const from = (...apps) => ({
  ingress: [{ from: apps.map((app) => ({ podSelector: { matchLabels: { app } } })) }],
});
const balancer = (...ranges) => service('web', { type: 'LoadBalancer', loadBalancerSourceRanges: ranges });
const crd = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', {
  spec: { group: 'example.com', scope: 'Namespaced', names: { kind: 'Widget' } },
});
const widget = (group) => object(`${group}/v1`, 'Widget', group);
const widgets = [widget('example.com'), widget('example.org')];
const web = workload('web');
const reader = (fields = {}) => workload('web', { container: reading('mode'), ...fields });
const settings = (mode, other = 'a') => configMap('settings', { mode, other });

test.each([
  ['deletes-data', 'default/PersistentVolumeClaim/data is deleted', [claim()], []],
  ['deletes-data', 'the claims of its Pods', [database(1, { whenDeleted: 'Delete' })], []],
  [
    'deletes-data',
    'from 3 to 1',
    [database(3, { whenScaled: 'Delete' })],
    [database(1, { whenScaled: 'Delete' })],
  ],
  ['deletes-contents', 'still have default/ConfigMap/constant', [object('v1', 'Namespace', 'default')], []],
  ['deletes-contents', 'every Widget', [crd], []],
  ['deletes-contents', 'still have default/Widget/example.com.', [crd, ...widgets], widgets],
  ['rbac', 'in namespace two', [bindingIn('one')], [bindingIn('one'), bindingIn('two')]],
  ['immutable', 'spec.selector', [web], [workload('web', { app: 'other' })]],
  ['rbac', 'now allows get on secrets.', [role(['pods'], ['get'])], [role(['pods', 'secrets'], ['get'])]],
  ['rbac', 'now allows get on pods.', [role(['pods'], ['get'], ['a'])], [role(['pods'], ['get'])]],
  ['rbac', 'gives User b the role /ClusterRole/cluster-admin', [binding('x', 'a')], [binding('x', 'a', 'b')]],
  [
    'exposed',
    'a.example.com/admin',
    [ingress('a.example.com', '/api')],
    [ingress('a.example.com', '/admin')],
  ],
  ['exposed', 'through Gateway external', [route('internal')], [route('external')]],
  ['exposed', 'a port of every node', [service('web')], [service('web', { type: 'NodePort' })]],
  ['exposed', 'to any address', [balancer('10.0.0.0/8')], [balancer()]],
  ['network-policy', 'is deleted', [web, policy()], [web]],
  ['network-policy', 'is deleted', [web, policy(from('a'))], [web, policy(from('b'), 'other')]],
  ['network-policy', 'allows ingress', [policy(from('a'))], [policy(from('a', 'b'))]],
  [
    'network-policy',
    'no longer restricts egress',
    [policy({ policyTypes: ['Ingress', 'Egress'] })],
    [policy()],
  ],
  [
    'network-policy',
    'no longer applies to default/Deployment/web',
    [web, policy()],
    [web, policy({ podSelector: { matchLabels: { a: 'b' } } })],
  ],
  ['host-access', 'hostNetwork', [web], [workload('web', { pod: { hostNetwork: true } })]],
  [
    'stale-config',
    'nothing restarts default/Deployment/web',
    [settings('a'), reader()],
    [settings('b'), reader()],
  ],
])('danger/%s: %s', async (code, text, before, after) => {
  const { dangers } = await reportObjects(before, after);
  expect(dangers).toMatchObject([
    { code: `danger/${code}`, message: expect.stringContaining(text), at: { file: 'app.yaml' } },
  ]);
});

const reloaded = { metadata: { annotations: { 'reloader.stakater.com/auto': 'true' } } };

test.each([
  ['a claim that is kept', [claim({}, { annotations: { 'helm.sh/resource-policy': 'keep' } })], []],
  ['a StatefulSet that retains its claims', [database(1, {})], []],
  ['a narrower role', [role(['*'], ['*'])], [role(['pods'], ['get'])]],
  ['a renamed binding', [binding('x', 'a')], [binding('y', 'a')]],
  ['a role that its subject had in the whole cluster', [binding('x', 'a')], [bindingIn('one')]],
  ['a path below one that was open', [ingress('a.example.com', '/')], [ingress('a.example.com', '/api')]],
  ['a renamed Ingress', [ingress('a.example.com', '/')], [ingress('a.example.com', '/', 'other')]],
  ['a narrower load balancer', [balancer()], [balancer('10.0.0.0/8')]],
  ['a stricter policy', [policy(from('a', 'b'))], [policy(from('a'))]],
  ['a renamed policy', [web, policy()], [web, policy({}, 'other')]],
  ['a policy that goes with its Pods', [web, policy()], []],
  ['a key that nothing reads', [settings('a'), reader()], [settings('a', 'b'), reader()]],
  [
    'config whose reader restarts anyway',
    [settings('a'), reader()],
    [settings('b'), reader({ pod: { hostname: 'a' } })],
  ],
  ['config whose reader is reloaded', [settings('a'), reader(reloaded)], [settings('b'), reader(reloaded)]],
])('%s is no danger', async (_name, before, after) => {
  const { dangers, changes } = await reportObjects(before, after);
  expect(changes).not.toEqual([]);
  expect(dangers).toEqual([]);
});
