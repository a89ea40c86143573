/** Compares the checks with a real API server. ADMISSION_RUNS and ADMISSION_SEED make a longer or another run. */
import fc from 'fast-check';
import pLimit from 'p-limit';
import { describe, expect, it } from 'vitest';
import { ClusterError } from '../../../../src/core/cluster/errors.js';
import { eventually, noCluster, TestCluster } from '../../../support/cluster.js';
import { mutationsOf } from './mutate.js';
import { check, fixture, objectsOf, QUEUE_CRD } from './support.js';

const RUNS = Number(process.env.ADMISSION_RUNS ?? 1000);
const SEED = Number(process.env.ADMISSION_SEED ?? 1);

/** Gives the server's reason to refuse an object, '' if it takes it, or undefined if its state decides. */
async function serverOf(cluster: TestCluster, namespace: string) {
  const client = await cluster.connect();
  return async (object) => {
    const warnings = [];
    try {
      const onWarning = (warning) => warnings.push(warning);
      const placed = { ...object, metadata: { ...object.metadata, namespace } };
      await client.create(placed, { dryRun: true, retryMs: 0, onWarning });
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      const isVerdict = [400, 422].includes(error.status) || error.message.includes('PodSecurity');
      return isVerdict ? error.message : undefined;
    }
    // Strict validation refuses exactly what this warns of.
    return warnings.find((warning) => warning.startsWith('unknown field')) ?? '';
  };
}

async function compare(cases, verdictOf, context = []) {
  const { gitVersion } = await (await new TestCluster().connect()).document('/version');
  const limit = pLimit(8);
  const results = await Promise.all(
    cases.map(({ change, object }) =>
      limit(async () => {
        const { findings } = await check([object, ...context], { kubernetesVersion: gitVersion });
        const error = findings.find(({ severity }) => severity === 'error')?.message;
        return { change, error, refusal: await verdictOf(object) };
      }),
    ),
  );
  const refused = results.filter(({ refusal }) => refusal);
  const accepted = results.filter(({ refusal }) => refusal === '');
  return {
    refused: refused.length,
    accepted: accepted.length,
    missed: refused.filter(({ error }) => !error).map(({ change, refusal }) => `${change}: ${refusal}`),
    falseErrors: accepted.filter(({ error }) => error).map(({ change, error }) => `${change}: ${error}`),
  };
}

describe.skipIf(noCluster())('the verdict of a real API server', () => {
  it('is predicted for objects with one field changed', { timeout: 900_000 }, async () => {
    const cluster = new TestCluster();
    await cluster.applyForTest(QUEUE_CRD);
    const namespace = await cluster.freshNamespace();
    const valid = fixture('valid.yaml');
    await eventually(async () => expect(await (await serverOf(cluster, namespace))(valid.at(-1))).toBe(''));
    const verdictOf = await serverOf(cluster, namespace);

    const unchanged = valid.map((object) => ({ change: object.kind, object }));
    expect(await compare(unchanged, verdictOf)).toEqual({
      accepted: valid.length,
      refused: 0,
      missed: [],
      falseErrors: [],
    });

    const cases = fc.sample(mutationsOf(valid), { seed: SEED, numRuns: RUNS });
    const { refused, accepted, missed, falseErrors } = await compare(cases, verdictOf);
    if (process.env.ADMISSION_RUNS) {
      const counts = `${refused} refused, of which ${missed.length} missed; ${accepted} accepted`;
      console.log(
        [
          ...missed.map((each) => `missed ${each}`),
          ...falseErrors.map((each) => `false ${each}`),
          counts,
        ].join('\n'),
      );
    }
    expect(falseErrors).toEqual([]);
    expect(missed.length / refused, missed.join('\n')).toBeLessThanOrEqual(0.05);
    expect(Math.min(refused, accepted)).toBeGreaterThan(RUNS / 5);
  });

  it.each(['baseline', 'restricted'])('is predicted for Pods at the %s level', async (level) => {
    const cluster = new TestCluster();
    const name = await cluster.freshNamespace();
    const labels = { 'pod-security.kubernetes.io/enforce': level };
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
    await cluster.apply(namespace);
    const [pod] = objectsOf(`
      apiVersion: v1
      kind: Pod
      metadata: {name: hardened, namespace: ${name}}
      spec:
        hostNetwork: false
        hostPID: false
        securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
        volumes: [{name: scratch}]
        containers:
          - name: app
            image: app:1
            ports: [{containerPort: 8080}]
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}}
    `);
    const verdictOf = await serverOf(cluster, name);
    const onHost = { ...pod, spec: { ...pod.spec, hostPID: true } };
    await eventually(async () => expect(await verdictOf(onHost)).toContain('PodSecurity'));

    const cases = fc
      .sample(mutationsOf([pod]), { seed: SEED, numRuns: RUNS / 4 })
      .filter(({ object }) => object.metadata.namespace === name);
    const { missed, falseErrors } = await compare(cases, verdictOf, [namespace]);
    expect(falseErrors).toEqual([]);
    expect(missed.filter((line) => line.includes('PodSecurity'))).toEqual([]);
  });
});
