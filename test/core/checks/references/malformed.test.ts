import { expect, test } from 'vitest';
import type { KubeObject } from '../../../../src/core/objects/object.js';
import { checkReferences, deployment, graphOf, make, service, template } from '../../graph/fixtures.js';

async function mistakesOf(object: KubeObject) {
  return (await checkReferences(graphOf([deployment('pods'), object]))).findings.map(
    ({ code, field, next }) => [code, field, next],
  );
}

const mounting = (name: string) => ({ containers: [{ volumeMounts: [{ name }] }] });

test('a mount needs a volume, or a claim template', async () => {
  expect(await mistakesOf(deployment('web', { ...mounting('dta'), volumes: [{ name: 'data' }] }))).toEqual([
    ['graph/missing-volume', 'spec.template.spec.containers[0].volumeMounts[0].name', 'Did you mean "data"?'],
  ]);
  const spec = {
    template: template(mounting('data')),
    volumeClaimTemplates: [{ metadata: { name: 'data' } }],
  };
  expect(await mistakesOf(make('StatefulSet.apps', 'db', { spec }))).toEqual([]);
});

test("an operator may add the volumes of its own kind's pods", async () => {
  expect(
    await mistakesOf(make('Prometheus.monitoring.coreos.com', 'p', { spec: mounting('config') })),
  ).toEqual([]);
});

test("a probe's named port must be on its own container", async () => {
  const probing = {
    ports: [{ name: 'http' }],
    startupProbe: { httpGet: { port: 8080 } },
    readinessProbe: { httpGet: { port: 'http' } },
    livenessProbe: { tcpSocket: { port: 'admin' } },
  };
  expect(
    await mistakesOf(deployment('web', { containers: [probing, { ports: [{ name: 'admin' }] }] })),
  ).toEqual([
    [
      'graph/missing-port',
      'spec.template.spec.containers[0].livenessProbe.tcpSocket.port',
      expect.any(String),
    ],
  ]);
});

test('numbers and booleans need quotes in a ConfigMap and in the environment', async () => {
  const env = [{ value: true }, { value: 'true' }];
  const job = make('CronJob.batch', 'j', {
    spec: { jobTemplate: { spec: { template: template({ containers: [{ env }] }) } } },
  });
  const settings = make('ConfigMap', 'c', { data: { port: 5432, host: 'db', empty: null } });
  expect([...(await mistakesOf(job)), ...(await mistakesOf(settings))].map(([, field]) => field)).toEqual([
    'spec.jobTemplate.spec.template.spec.containers[0].env[0].value',
    'data.port',
  ]);
});

test("a Service's selector has no matchLabels", async () => {
  expect(await mistakesOf(service('web', { matchLabels: { app: 'web' } }))).toEqual([
    ['graph/no-match', 'spec.selector.matchLabels', 'Put the labels directly under selector.'],
  ]);
});
