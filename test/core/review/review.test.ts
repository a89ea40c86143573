import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { annotationsOf } from '../../../src/core/review/report.js';
import {
  configMap,
  object,
  reading,
  reportIn,
  reportObjects,
  repository,
  reviewIn,
  service,
  workload,
  yaml,
} from './support.js';

const reader = workload('web', { container: reading('mode') });
const lineAt = (cwd, { file, line }) => readFileSync(join(cwd, file), 'utf8').split('\n')[line - 1].trim();

describe('what breaks', () => {
  const base = {
    'deploy/web.yaml': yaml(reader),
    'deploy/settings.yaml': yaml(configMap('settings', { a: 'b', mode: 'x' })),
  };
  const renamedKey = { 'deploy/settings.yaml': yaml(configMap('settings', { a: 'b', speed: 'x' })) };

  test('a finding is at the line that caused it, although another file has the broken object', async () => {
    const cwd = repository(base, renamedKey);
    const { findings } = await reportIn(cwd);
    expect(findings).toMatchObject([
      {
        holder: 'default/Deployment/web',
        cause: { id: 'default/ConfigMap/settings' },
        referrerAt: { file: 'deploy/web.yaml' },
      },
    ]);
    expect(lineAt(cwd, findings[0].at)).toBe('speed: x');
  });

  test('from a subfolder, annotations have paths from the root', async () => {
    const review = await reviewIn(join(repository(base, renamedKey), 'deploy'));
    expect(review.environments[0].findings[0].at.file).toBe('settings.yaml');
    expect(annotationsOf(review)[0].at.file).toBe('deploy/settings.yaml');
  });

  test('a selector that loses its Pods is blamed on their labels', async () => {
    const edits = { 'web.yaml': yaml(workload('web', { app: 'renamed' })) };
    const cwd = repository(
      { 'web.yaml': yaml(workload('web')), 'service.yaml': yaml(service('web')) },
      edits,
    );
    const { findings } = await reportIn(cwd);
    expect(findings).toMatchObject([{ holder: 'default/Service/web', at: { file: 'web.yaml' } }]);
    expect(lineAt(cwd, findings[0].at)).toBe('app: renamed');
  });

  test('old findings are counted, and fixed ones are named', async () => {
    const worker = workload('worker', { container: reading('absent') });
    const report = await reportObjects(
      [configMap('settings', {}), reader, worker],
      [worker, reader, configMap('settings', { mode: 'x' })],
    );
    expect(report).toMatchObject({
      findings: [],
      oldFindings: 1,
      fixed: [{ holder: 'default/Deployment/web' }],
    });
  });
});

test('a restart has its reason and its dependents', async () => {
  const others = [service('web'), workload('idle')];
  const { restarts } = await reportObjects(
    [workload('web'), workload('scaled'), ...others],
    [
      workload('web', { container: { image: 'b' } }),
      workload('scaled', { spec: { replicas: 3 } }),
      ...others,
    ],
  );
  expect(restarts).toMatchObject([
    { id: 'default/Deployment/web', reasons: ['image'], dependents: ['default/Service/web'] },
  ]);
});

test('version labels and checksums are folded, and so is what the user names', async () => {
  const version = (n) => {
    const metadata = {
      labels: { 'helm.sh/chart': `a-${n}` },
      annotations: { 'checksum/a': n, 'example.com/build': n, kept: n },
    };
    return [object('v1', 'ConfigMap', 'a', { data: { a: n } }, metadata)];
  };
  const fold = ['ConfigMap:data', '*.example.com/build', 'Secret:metadata'];
  const { changes } = await reportObjects(version('1'), version('2'), { fold });
  expect(changes).toMatchObject([{ folded: 4, fields: [{ path: 'metadata.annotations.kept' }] }]);
});

test("a Secret's value is hidden where another object has a copy of it", async () => {
  const version = (password) => [
    object('v1', 'Secret', 'login', { stringData: { user: 'postgres', password } }),
    configMap('settings', { url: `postgres://postgres:${password}@example.com/shop` }),
  ];
  const { changes } = await reportObjects(version('first-password'), version('second-password'));
  const masked = 'postgres://postgres:***@example.com/shop';
  expect(changes[1].fields).toEqual([{ path: 'data.url', before: masked, after: masked }]);
});
