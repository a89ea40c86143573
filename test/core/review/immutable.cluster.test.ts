import { describe, expect, test } from 'vitest';
import { run } from '../../support/cli.js';
import { noCluster, TestCluster, uniqueName } from '../../support/cluster.js';
import { program } from '../../support/programs.js';
import { object, reportObjects, service, workload, yaml } from './support.js';

const name = uniqueName('immutable');
const storage = (size) => ({ accessModes: ['ReadWriteOnce'], resources: { requests: { storage: size } } });
const set = (spec) => workload('a', { kind: 'StatefulSet', spec: { replicas: 0, ...spec } });
const templates = (size) => ({ volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: storage(size) }] });
const claim = (spec) => object('v1', 'PersistentVolumeClaim', 'a', { spec: { ...storage('2Gi'), ...spec } });
const job = (image, spec = {}) => {
  const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image }] } };
  return object('batch/v1', 'Job', 'a', { spec: { suspend: true, template, ...spec } });
};
const secret = (fields) => object('v1', 'Secret', 'a', { stringData: { a: 'b' }, ...fields });
const binding = (role) =>
  object('rbac.authorization.k8s.io/v1', 'RoleBinding', 'a', { roleRef: { kind: 'Role', name: role } });
const storageClass = (fields) =>
  object('storage.k8s.io/v1', 'StorageClass', name, { provisioner: 'a', ...fields });
const priority = (value) => object('scheduling.k8s.io/v1', 'PriorityClass', name, { value });

describe.skipIf(noCluster())('an immutable field is reported exactly when the API server refuses', () => {
  test.each([
    ['a selector', true, workload('a'), workload('a', { app: 'b' })],
    ['an image', false, workload('a'), workload('a', { container: { image: 'b' } })],
    ['a serviceName', true, set({ serviceName: 'a' }), set({ serviceName: 'b' })],
    ['a claim template', true, set(templates('1Gi')), set(templates('2Gi'))],
    ['the same size in other units', false, set(templates('1Gi')), set(templates('1024Mi'))],
    ['a default that is spelt out', false, set({}), set({ podManagementPolicy: 'OrderedReady' })],
    ['a policy other than the default', true, set({}), set({ podManagementPolicy: 'Parallel' })],
    ["a Job's template", true, job('a'), job('b')],
    ["a Job's parallelism", false, job('a'), job('a', { parallelism: 2 })],
    ['a Service made headless', true, service('a'), service('a', { clusterIP: 'None' })],
    ["a Secret's type", true, secret({}), secret({ type: 'example.com/a' })],
    [
      'an immutable Secret',
      true,
      secret({ immutable: true }),
      secret({ immutable: true, stringData: { a: 'c' } }),
    ],
    ['a smaller claim', true, claim({}), claim(storage('1Gi'))],
    ["a claim's class", true, claim({ storageClassName: 'a' }), claim({ storageClassName: 'b' })],
    ['a roleRef', true, binding('a'), binding('b')],
    ["a class's parameters", true, storageClass({}), storageClass({ parameters: { a: 'b' } })],
    ['a priority', true, priority(1), priority(2)],
  ])('%s', async (_name, isRefused, before, after) => {
    const cluster = new TestCluster();
    const namespace = await cluster.freshNamespace();
    const kubectl = (written, ...args) =>
      run(program('kubectl'), ['--kubeconfig', cluster.kubeconfig, '-n', namespace, ...args, '-f', '-'], {
        stdin: yaml(written),
      });
    expect(await kubectl(before, 'apply', '--server-side')).toMatchObject({ code: 0 });
    const { code } = await kubectl(after, 'apply', '--server-side', '--dry-run=server');
    await kubectl(before, 'delete', '--wait=false');
    const { dangers } = await reportObjects([before], [after]);
    expect(code !== 0).toBe(isRefused);
    expect(dangers.some((danger) => danger.code === 'danger/immutable')).toBe(isRefused);
  });
});
