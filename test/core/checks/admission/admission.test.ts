import { describe, expect, it } from 'vitest';
import { keelson } from '../../../support/cli.js';
import { crd } from '../../../support/crd.js';
import { tempFolder } from '../../../support/files.js';
import { check, fixture, objectsOf } from './support.js';

const VALID = fixture('valid.yaml');

/** A copy of the valid object of a kind, after `change`. */
function changed(kind: string, change) {
  const object = structuredClone(VALID.find((each) => each.kind === kind));
  change(object);
  return object;
}

/** Each finding as `severity code field: next`. */
async function found(objects, options?) {
  const { findings } = await check([objects].flat(), options);
  return findings.map(
    ({ severity, code, field, next }) => `${severity} ${code} ${field}${next ? `: ${next}` : ''}`,
  );
}

it('finds nothing in valid objects, and leaves nothing unchecked', async () => {
  expect(await check(VALID)).toMatchObject({ findings: [], notChecked: [] });
});

describe('schema', () => {
  it.each([
    [{ replica: 3 }, 'schema/unknown-field spec.replica: Did you mean "replicas"?'],
    [{ containers: [] }, 'schema/unknown-field spec.containers: Move it under spec.template.spec.'],
    [{ labels: {} }, 'schema/unknown-field spec.labels: Move it under spec.template.metadata.'],
    [{ constructor: 1 }, 'schema/unknown-field spec.constructor: Remove it.'],
    [{ replicas: '3' }, 'schema/type spec.replicas: Remove the quotes around the value.'],
    [{ replicas: 2n ** 60n }, 'schema/format spec.replicas'],
    [{ strategy: { type: 'recreate' } }, 'schema/enum spec.strategy.type: Did you mean "Recreate"?'],
  ])('says what was meant: %#', async (fields, expected) => {
    const deployment = changed('Deployment', ({ spec }) => Object.assign(spec, fields));
    expect(await found(deployment)).toEqual([`error ${expected}`]);
  });

  it('reports a misspelt required field once', async () => {
    const pod = changed('Pod', (pod) =>
      Object.assign(pod, { spec: { containers: [{ name: 'a', imag: 'a' }] } }),
    );
    expect(await found(pod)).toEqual([
      'error schema/unknown-field spec.containers[0].imag: Did you mean "image"?',
    ]);
  });

  it('suggests the unit of a quantity', async () => {
    const pod = changed('Pod', ({ spec }) =>
      Object.assign(spec.containers[0].resources.limits, { memory: '1GB' }),
    );
    expect(await found(pod)).toEqual([
      'error schema/format spec.containers[0].resources.limits.memory: Did you mean "1Gi"?',
    ]);
  });

  it('knows in which version a field came', async () => {
    const service = changed('Service', ({ spec }) =>
      Object.assign(spec, { trafficDistribution: 'PreferClose' }),
    );
    expect(await found(service, { kubernetesVersion: 'v1.30.2-eks-1' })).toEqual([]);
    expect(await found(service, { kubernetesVersion: '1.29' })).toEqual([
      'error schema/unknown-field spec.trafficDistribution: It needs Kubernetes 1.30.',
    ]);
  });

  it('only warns of what a newer version may have, and says which schemas it used', async () => {
    const service = changed('Service', ({ spec }) => Object.assign(spec, { somethingNew: true, port: [] }));
    const { findings, notChecked } = await check([service], { kubernetesVersion: '1.99' });
    expect(findings.map(({ field, severity }) => [field, severity])).toEqual([
      ['spec.port', 'error'],
      ['spec.somethingNew', 'warning'],
    ]);
    expect(notChecked).toMatchObject([{ code: 'schema/other-version' }]);
  });

  it('refuses a version that is none', async () => {
    await expect(check(VALID, { kubernetesVersion: 'latest' })).rejects.toMatchObject({
      code: 'api/bad-version',
    });
  });

  it('never quotes a secret', async () => {
    const objects = objectsOf(
      `
      {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: hunter2!}, stringData: {pin: 271828}}
      {apiVersion: v1, kind: Secret, metadata: {name: b}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: hunter2}}
      {apiVersion: v1, kind: Secret, metadata: {name: c}, stringData: hunter2}
    `
        .trim()
        .replaceAll(/\n\s*/g, '\n---\n'),
    );
    const queue = changed('Queue', ({ spec }) =>
      Object.assign(spec, { version: 'hunter2', hosts: ['hunter2', 'hunter2'] }),
    );
    const { findings } = await check([...objects, queue]);
    expect(findings).toHaveLength(6);
    expect(JSON.stringify(findings)).not.toMatch(/hunter2|271828/);
  });
});

describe('custom resources', () => {
  const widget = (spec) => ({
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: { name: 'one' },
    spec,
  });
  const definition = (spec) =>
    crd('example.com', 'Widget', { openAPIV3Schema: { type: 'object', properties: { spec } } });

  it('runs CEL rules on the defaults, and blames the field that the rule names', async () => {
    const { findings } = await check([changed('Queue', ({ spec }) => delete spec.replicas)]);
    expect(findings.map(({ message }) => message)).toEqual([
      'Queue "orders": spec.replicas breaks a rule of its definition: a durable queue needs 3 replicas.',
    ]);
  });

  it('evaluates has() on an item of a list, and leaves string literals alone', async () => {
    const rules = [{ rule: "has(self[0].path) && self[0].path != 'matches(oldSelf)'" }];
    const items = { type: 'object', properties: { path: { type: 'string' } } };
    const crds = [definition({ type: 'array', items, 'x-kubernetes-validations': rules })];
    expect(await check([widget([{ path: '/' }])], { crds })).toMatchObject({ findings: [], notChecked: [] });
    for (const item of [{}, { path: 'matches(oldSelf)' }]) {
      expect(await found(widget([item]), { crds })).toEqual(['error schema/rule spec']);
    }
  });

  it('says which rules it could not evaluate', async () => {
    const rules = [{ rule: "url(self).getScheme() == 'https'" }, { rule: 'self ==' }];
    const crds = [definition({ type: 'string', 'x-kubernetes-validations': rules })];
    const { findings, notChecked } = await check([widget('http://example.com')], { crds });
    expect(findings).toEqual([]);
    expect(notChecked.map(({ code }) => code)).toEqual([
      'schema/rule-not-evaluated',
      'schema/rule-not-evaluated',
    ]);
  });

  it('counts a kind with no schema once', async () => {
    const { notChecked } = await check([widget(1), { ...widget(2), metadata: { name: 'two' } }]);
    expect(notChecked).toMatchObject([{ code: 'schema/no-schema', count: 2 }]);
  });

  it('prefers the definition in the sources', async () => {
    const crds = [definition({ type: 'string' })];
    expect(await found(widget(1), { crds })).toEqual(['error schema/type spec: Put the value in quotes.']);
    expect(await found([widget(1), definition({ type: 'integer' })], { crds })).toEqual([]);
  });

  it('does not blame a resource for a malformed definition', async () => {
    const spec = {
      type: 'object',
      required: 'size',
      enum: 3,
      $ref: 'x',
      properties: { size: null, name: { pattern: '(' } },
    };
    const { findings, notChecked } = await check([widget({ size: 1, name: 'a' })], {
      crds: [definition(spec)],
    });
    expect(findings).toEqual([]);
    expect(notChecked).toMatchObject([{ code: 'schema/pattern-not-read' }]);
  });
});

describe('api', () => {
  it.each([
    ['batch/v1beta1', 'CronJob', '1.20', []],
    ['batch/v1beta1', 'CronJob', '1.24', ['warning api/deprecated apiVersion: Use batch/v1.']],
    ['batch/v1beta1', 'CronJob', '1.25', ['error api/removed apiVersion: Use batch/v1.']],
    ['autoscaling/v2', 'HorizontalPodAutoscaler', '1.22', [expect.stringContaining('error api/not-served')]],
    ['v1', 'Deployment', '1.34', ['error api/unknown-kind apiVersion: Use apps/v1.']],
    ['apps/v1', 'Deploymnet', '1.34', ['error api/unknown-kind kind: Did you mean "Deployment"?']],
    [
      'networking.k8s.io/v1beta1',
      'ServiceCIDR',
      '1.34',
      ['warning api/off-by-default apiVersion: Use networking.k8s.io/v1.'],
    ],
    [
      'admission.example.com/v2',
      'Queue',
      '1.34',
      ['error api/not-served apiVersion: Use admission.example.com/v1.'],
    ],
    [
      'admissionregistration.k8s.io/v1',
      'MutatingAdmissionPolicy',
      undefined,
      [expect.stringMatching(/^warning/)],
    ],
    ['admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy', '1.34', [expect.stringMatching(/^error/)]],
    ['serving.knative.dev/v1', 'Service', '1.34', []],
  ])('judges %s %s in %s', async (apiVersion, kind, kubernetesVersion, expected) => {
    const object = { apiVersion, kind, metadata: { name: 'one' } };
    expect(await found(object, { only: ['api'], kubernetesVersion })).toEqual(expected);
  });
});

describe('values', () => {
  it('only warns of scaling to zero where a feature gate could allow it', async () => {
    const autoscaler = changed('HorizontalPodAutoscaler', ({ spec }) =>
      Object.assign(spec, { minReplicas: 0 }),
    );
    expect(await found(autoscaler)).toEqual(['warning values/range spec.minReplicas']);
  });

  it('limits the size of data after decoding it', async () => {
    const secret = (bytes: number) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'large' },
      data: { file: Buffer.alloc(bytes).toString('base64') },
    });
    expect(await found(secret(2 ** 20))).toEqual([]);
    expect(await found(secret(2 ** 20 + 1))).toEqual(['error values/too-large : Split it, or use a volume.']);
  });

  it("tells a workload's forbidden settings from those that a webhook may add", async () => {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default', labels } };
    const job = changed('Job', ({ spec }) => Object.assign(spec.template.spec, { hostPID: true }));
    expect(await found([namespace, job])).toEqual([]);
    const findings = await found([namespace, job], { only: ['runtime'] });
    expect(findings).toContain('error runtime/pod-security spec.template.spec.hostPID');
    expect(findings).toContain(
      'warning runtime/pod-security spec.template.spec.securityContext.runAsNonRoot',
    );
  });
});

it('reports an unquoted label beside the other mistakes of a file', async () => {
  const cwd = tempFolder({
    'app.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\n  labels:\n    version: 1.0\ndate: {}\n',
  });
  const { code, stdout } = await keelson(['check', '-f', 'app.yaml', '--json'], { cwd });
  expect(code).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { check: 'schema', code: 'schema/unquoted', at: { line: 6 } },
    { check: 'schema', code: 'schema/unknown-field', at: { line: 7 } },
  ]);
  expect((await keelson(['graph', 'check', '-f', 'app.yaml'], { cwd })).code).toBe(1);
});
