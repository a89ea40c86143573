import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { keelson, ROOT } from '../support/cli.js';
import { missing } from '../support/programs.js';
import { CHART, EVERYTHING, helm, render } from './helm.js';

const ingress = { enabled: true, host: 'keelson.example' };
const auth = { existingSecret: 'team-token' };

test("the chart's default image tag is the package's version", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(parse(readFileSync(join(CHART, 'Chart.yaml'), 'utf8')).appVersion).toBe(version);
});

describe.skipIf(missing('helm'))('the chart', () => {
  test.each([
    ['defaults', {}],
    ['every option', EVERYTHING],
  ])('passes helm lint with %s', async (_, values) => {
    expect(await helm(['lint', '--strict', CHART], values)).toMatchObject({ code: 0 });
  });

  test('has no broken reference by default', async () => {
    const result = await keelson(['graph', 'check', '-f', '-', '--json'], { stdin: (await render()).text });
    expect(result.json.findings).toEqual([]);
  });

  test('with every option, lacks only what the user and the database operator supply', async () => {
    const external = ['Secret/team-token', 'Secret/pull', 'ConfigMap/rules', 'Secret/keelson-db-app'];
    const flags = external.flatMap((object) => ['--external', `tools/${object}`]);
    const { text, ofKind } = await render(EVERYTHING);
    const result = await keelson(['graph', 'check', '-f', '-', '--json', ...flags], { stdin: text });
    expect(result.json.findings).toEqual([]);
    expect(ofKind('Cluster').metadata.name).toBe('keelson-db');
    expect(ofKind('Certificate').spec).toMatchObject({ secretName: 'keelson-tls', dnsNames: [ingress.host] });
    expect(ofKind('Ingress').spec.tls).toEqual([{ hosts: [ingress.host], secretName: 'keelson-tls' }]);
    expect(ofKind('Deployment').spec.strategy).toEqual({ type: 'Recreate' });
    expect(ofKind('Secret')).toBeUndefined();
  });

  test('by default is confined, and reached only from inside the cluster', async () => {
    const { ofKind } = await render();
    const [container] = ofKind('Deployment').spec.template.spec.containers;
    expect(container.securityContext.readOnlyRootFilesystem).toBe(true);
    expect(ofKind('Service').spec.type).toBe('ClusterIP');
    expect(ofKind('Ingress')).toBeUndefined();
  });

  test('keeps apart releases that share a name, or the start of a long one', async () => {
    const long = 'a'.repeat(52);
    const releases = [{}, { namespace: 'other' }, { release: `${long}1` }, { release: `${long}2` }];
    const outputs = await Promise.all(releases.map((release) => render(EVERYTHING, release)));
    expect(new Set(outputs.map(({ ofKind }) => ofKind('ClusterRole').metadata.name)).size).toBe(4);
    expect(outputs[2].ofKind('Cluster').metadata.name).toHaveLength(50);
  });

  test.each([
    ['an Ingress with no word on the token', { ingress }, 'existingSecret'],
    ['an Ingress with no host', { auth, ingress: { enabled: true } }, 'host'],
    ['consent given as text', { ingress, auth: { disabled: 'false' } }, 'disabled'],
    ['a token that would be ignored', { auth: { ...auth, disabled: true } }, 'disabled'],
    ['verbs', { rbac: { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['delete'] }] } }, 'verbs'],
    ['another type of Service', { service: { type: 'LoadBalancer' } }, 'service'],
    ['a certificate with no issuer', { auth, ingress, certManager: { enabled: true } }, 'issuerRef'],
    ['a certificate with no Ingress', { certManager: EVERYTHING.certManager }, 'ingress'],
    ['two databases', { postgres: { ...EVERYTHING.postgres, existingSecret: 'db' } }, 'existingSecret'],
    ['a retention that the server would refuse', { retention: '1 week' }, 'retention'],
    ['a misspelt key', { ingres: ingress }, 'ingres'],
  ])('refuses %s', async (_, values, field) => {
    await expect(render(values)).rejects.toThrow(new RegExp(`schema.*${field}`, 's'));
  });
});
