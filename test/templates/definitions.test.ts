import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { missing, program } from '../support/programs.js';
import { DEFINITIONS } from './cue-module.js';
import { useReferenceCue } from './reference-cue.js';

const podWith = (container: object) => ({
  template: { spec: { containers: [{ name: 'web', ...container }] } },
});
const deployment = (container = {}) => ({ kind: 'Deployment', spec: podWith(container) });
const cronJob = { kind: 'CronJob', spec: { jobTemplate: { spec: podWith({}) } } };

describe.skipIf(missing('cue'))('built-in definitions', () => {
  const { render, health } = useReferenceCue();
  const patchedContainer = (trait: string, parameter: object, container = {}) =>
    render(`traits/${trait}`, parameter, deployment(container)).patch.spec.template.spec.containers[0];

  it('are formatted', () => {
    const result = spawnSync(program('cue'), ['fmt', '--check', '--files', DEFINITIONS], {
      encoding: 'utf8',
    });
    expect(result).toMatchObject({ status: 0, stdout: '' });
  });

  it.each([
    ['env', { env: { A: '1' } }],
    ['command', { args: ['-v'] }],
    ['container-image', { image: 'nginx' }],
    ['container-ports', { ports: [{ containerPort: 80 }] }],
    ['securitycontext', {}],
    ['startup-probe', { probes: [{ containerName: 'web', tcpSocket: { port: 80 } }] }],
    ['resource', { cpu: 1 }],
    ['sidecar', { name: 'proxy', image: 'envoy' }],
    ['init-container', { name: 'init', image: 'busybox', appMountPath: '/a', initMountPath: '/b' }],
    ['lifecycle', {}],
    ['podsecuritycontext', {}],
    ['hostalias', {}],
    ['affinity', { tolerations: [{ key: 'spot' }] }],
    ['topologyspreadconstraints', {}],
    ['service-account', { name: 'robot' }],
    ['service-binding', { envMappings: { A: { secret: 'db' } } }],
    ['storage', { emptyDir: [{ name: 'tmp', mountPath: '/tmp' }] }],
  ])('%s patches the pod of a CronJob as it does that of a Deployment', (trait, parameter) => {
    const { patch, errs = [] } = render(`traits/${trait}`, parameter, cronJob);
    expect(errs).toEqual([]);
    expect(patch).toEqual({
      spec: { jobTemplate: render(`traits/${trait}`, parameter, deployment()).patch },
    });
  });

  it.each([
    ['env', { containerName: 'ghost' }, 'container ghost not found'],
    ['env', { containers: [{ env: { A: '1' } }] }, 'containers[0] needs a containerName'],
    ['env', { containers: [], env: { A: '1' } }, 'env has no effect beside containers'],
    ['env', { containers: [], replace: true }, 'replace has no effect beside containers'],
    ['command', { args: [], addArgs: ['-v'] }, 'cannot set addArgs/delArgs and args'],
    ['svc', { ports: [{ port: 80, nodePort: 32017 }] }, 'ports[0].nodePort needs the type NodePort'],
    ['expose', {}, 'needs at least one port'],
    ['gateway', { http: { '/': 80 }, secretName: 'tls' }, 'secretName needs a domain'],
  ])('%s refuses %j', (trait, parameter, message) => {
    expect(render(`traits/${trait}`, parameter, deployment()).errs).toEqual([
      expect.stringContaining(message),
    ]);
  });

  it.each([
    ['components/webservice', { image: 'nginx', cpu: 2 }, 'parameter.cpu'],
    ['components/worker', { image: 'nginx', env: { A: '1' } }, 'parameter.env'],
    ['traits/env', { evn: { A: '1' } }, 'parameter.evn'],
    ['traits/resource', { memory: 512 }, 'parameter.memory'],
  ])('%s does not pass over %j', (definition, parameter, path) => {
    expect(() => render(definition, parameter, deployment())).toThrow(path);
  });

  it('svc gives a Service that selects the component', () => {
    const { outputs } = render('traits/svc', { type: 'NodePort', ports: [{ port: 80, nodePort: 32017 }] });
    expect(outputs.service).toEqual({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'web' },
      spec: {
        type: 'NodePort',
        selector: { 'app.oam.dev/component': 'web' },
        ports: [{ name: 'port-80', port: 80, targetPort: 80, protocol: 'TCP', nodePort: 32017 }],
      },
    });
  });

  it('task renders its probes', () => {
    const { output } = render('components/task', {
      image: 'busybox',
      livenessProbe: { tcpSocket: { port: 80 } },
    });
    expect(output.spec.template.spec.containers[0].livenessProbe.tcpSocket).toEqual({ port: 80 });
  });

  it('storage keeps both mounts of one claim, and gives a block device none', () => {
    const pvc = [
      { name: 'data', mountPath: '/a' },
      { name: 'data', mountPath: '/b' },
      { name: 'raw', mountPath: '/dev/raw', volumeMode: 'Block' },
    ];
    const own = { name: 'own', mountPath: '/own' };
    expect(patchedContainer('storage', { pvc }, { volumeMounts: [own] })).toEqual({
      env: [],
      volumeMounts: [own, { name: 'pvc-data', mountPath: '/a' }, { name: 'pvc-data', mountPath: '/b' }],
      volumeDevices: [{ name: 'pvc-raw', devicePath: '/dev/raw' }],
    });
  });

  it('resource takes one amount alone', () => {
    expect(patchedContainer('resource', { memory: '1Gi' }).resources).toEqual({
      requests: { memory: '1Gi' },
      limits: { memory: '1Gi' },
    });
  });

  it('container-ports matches a port that has no name or protocol', () => {
    const ports = [{ containerPort: 80, hostPort: 8080 }];
    expect(patchedContainer('container-ports', { ports }, { ports: [{ containerPort: 80 }] }).ports).toEqual([
      { containerPort: 80, protocol: 'TCP', hostPort: 8080 },
    ]);
  });

  it('gateway gives two paths to one port a single Service port', () => {
    const { outputs } = render('traits/gateway', { http: { '/': 80, '/api': 80 } });
    expect(outputs.service.spec.ports).toEqual([{ name: 'port-80', port: 80, targetPort: 80 }]);
  });

  describe('health', () => {
    const rolledOut = { replicas: 2, readyReplicas: 2, updatedReplicas: 2, observedGeneration: 3 };
    const scheduled = { desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2 };

    it.each([
      ['webservice', undefined, false, 'Ready:0/2'],
      ['webservice', rolledOut, true, 'Ready:2/2'],
      ['statefulset', { ...rolledOut, observedGeneration: 2 }, false, 'Ready:2/2'],
      ['worker', { ...rolledOut, replicas: 3 }, false, 'Ready:2/2'],
      ['worker', rolledOut, true, 'Ready:2/2'],
      ['daemon', undefined, false, 'Ready:0/0'],
      ['daemon', { ...scheduled, numberReady: 2, observedGeneration: 3 }, true, 'Ready:2/2'],
      ['task', { active: 1, succeeded: 1 }, false, 'Active/Failed/Succeeded:1/0/1'],
      ['task', { failed: 1, succeeded: 2 }, true, 'Active/Failed/Succeeded:0/1/2'],
      ['cron-task', undefined, true, 'Last scheduled: never'],
    ])('of %s with the status %j', (type, status, healthy, message) => {
      const output = { metadata: { generation: 3 }, spec: { replicas: 2, parallelism: 2 }, status };
      expect(health(`components/${type}`, { output })).toEqual([healthy, message]);
    });

    it('can be turned off by an annotation', () => {
      const metadata = { generation: 1, annotations: { 'app.oam.dev/disable-health-check': '' } };
      expect(health('components/webservice', { output: { metadata, spec: {} } })).toEqual([
        true,
        'Ready:0/1',
      ]);
    });

    it.each([
      ['NodePort', undefined, true, ''],
      ['LoadBalancer', undefined, false, 'Waiting for a load balancer'],
      ['LoadBalancer', [{ ip: '192.0.2.1' }], true, 'Address: 192.0.2.1'],
      ['LoadBalancer', [{ hostname: 'lb.example.com' }], true, 'Address: lb.example.com'],
    ])('of a %s Service with the ingress %j', (type, ingress, healthy, message) => {
      const service = { spec: { type }, status: { loadBalancer: { ingress } } };
      expect(health('traits/expose', { outputs: { service } })).toEqual([healthy, message]);
    });
  });
});
