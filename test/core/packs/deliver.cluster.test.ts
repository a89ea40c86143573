import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { keelson } from '../../support/cli.js';
import { eventually, noCluster, TestCluster } from '../../support/cluster.js';
import { crd } from '../../support/crd.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing } from '../../support/programs.js';
import { configMap, within } from '../release/support.js';
import { packEnv, packOf, USES } from './support.js';

const GROUP = 'packs.example.com';
const MATCH = { group: GROUP, kind: 'Gizmo' };

function gizmo(name: string, spec: object) {
  return { apiVersion: `${GROUP}/v1`, kind: 'Gizmo', metadata: { name }, spec };
}

describe.skipIf(noCluster() || missing('opa'))('a pack in a plan', () => {
  let cluster: TestCluster;
  beforeAll(async () => {
    cluster = new TestCluster();
    await cluster.apply(crd(GROUP, 'Gizmo'));
    await eventually(async () =>
      (await cluster.connect()).list({ apiVersion: `${GROUP}/v1`, kind: 'Gizmo' }),
    );
  });

  async function project() {
    const namespace = await cluster.freshNamespace('packs');
    const cwd = tempFolder({
      'keelson.yaml': `{name: app, namespace: ${namespace}, sources: [app.yaml], rules: [pack]}`,
    });
    const follows = 'derive contains edge("FOLLOWS", "Gizmo", input.spec.follows)';
    writeFiles(join(cwd, 'pack'), packOf({ uses: USES, follows }, MATCH));
    const env = { ...packEnv(), KUBECONFIG: cluster.kubeconfig };
    return {
      namespace,
      plant: (...objects) => cluster.apply(...objects.map((object) => within(namespace, object))),
      run(args: string[], items: object[] = []) {
        writeFiles(cwd, { 'app.yaml': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
        return keelson(args, { cwd, env });
      },
    };
  }

  test('warns of a written edge that leads nowhere, and of a rule that fails', async () => {
    const { namespace, plant, run } = await project();
    await plant(configMap('theirs'), gizmo('broken-already', { uses: 'gone' }));
    const { code, json } = await run(
      ['diff', '--json'],
      [
        configMap('ours'),
        gizmo('a', { uses: 'ours', follows: 'broken-already' }),
        gizmo('b', { uses: 'theirs', follows: 'nobody' }),
        gizmo('c', { uses: 7 }),
      ],
    );
    expect(code).toBe(0);
    expect(json.findings).toMatchObject([
      { severity: 'warning', code: 'pack/rule-failed' },
      { severity: 'warning', holder: `${namespace}/Gizmo/b`, target: `${namespace}/Gizmo/nobody` },
    ]);
  });

  test('rolls back and goes down without a pack that cannot be pulled, and says so', async () => {
    const { run } = await project();
    await run(['up', '--yes'], [configMap('first')]);
    await run(['up', '--yes'], [configMap('second')]);
    const registry = createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
    onTestFinished(() => void registry.close());
    await once(registry, 'listening');
    const pack = `oci://127.0.0.1:${(registry.address() as AddressInfo).port}/rules:1`;
    const flags = ['--yes', '--json', '--rules', pack, '--allow-unsigned-rules'];

    expect((await run(['up', ...flags], [configMap('third')])).json.error.code).toMatch(/^pack/);
    for (const command of ['rollback', 'down']) {
      const { code, stdout } = await run([command, ...flags]);
      expect(code, stdout).toBe(0);
      expect(stdout).toContain(`The pack ${pack} could not be loaded, so its rules were not checked.`);
    }
  });

  test("warns before up or down deletes what another's object uses", async () => {
    const { namespace, plant, run } = await project();
    const objects = [configMap('settings'), gizmo('own', { uses: 'settings' })];
    expect(await run(['up', '--yes'], objects)).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining('warning'),
    });
    await plant(gizmo('neighbour', { uses: 'settings' }));
    const stillUsed = `${namespace}/ConfigMap/settings would be deleted, but ${namespace}/Gizmo/neighbour still uses it.`;
    const pruning = await run(['diff', '--json'], [configMap('other')]);
    expect(pruning.json.findings).toMatchObject([{ severity: 'warning', message: stillUsed }]);
    expect(await run(['down', '--yes'])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(stillUsed),
    });
  });
});
