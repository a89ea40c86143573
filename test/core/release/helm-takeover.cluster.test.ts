import { describe, expect, test } from 'vitest';
import { run } from '../../support/cli.js';
import { noCluster } from '../../support/cluster.js';
import { tempFolder } from '../../support/files.js';
import { missing, program } from '../../support/programs.js';
import { annotated, configMap, deployment, envFromKey, TestApp } from './support.js';

const web = deployment('web', envFromKey('settings', 'key'));

async function installedByHelm(objects, flags: string[] = []) {
  const app = await TestApp.create();
  const chart = tempFolder({
    'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
    'templates/all.yaml': objects.map((object) => JSON.stringify(object)).join('\n---\n'),
  });
  async function helm(...args) {
    const { code, stderr } = await run(program('helm'), [...args, '-n', app.namespace], {
      env: app.cluster.env,
    });
    expect(code, stderr).toBe(0);
  }
  await helm('install', 'shop', chart, ...flags);
  await helm('upgrade', 'shop', chart, ...flags);
  return { app, helm };
}

describe.skipIf(noCluster() || missing('helm'))('taking over a Helm release', () => {
  test.each(['true', 'false'])(
    'restarts nothing, and Helm can then delete nothing (server-side: %s)',
    async (serverSide) => {
      const objects = [configMap('settings'), web];
      const hook = annotated(configMap('clean-up'), { 'helm.sh/hook': 'pre-delete' });
      const { app, helm } = await installedByHelm([...objects, hook], [`--server-side=${serverSide}`]);
      const before = await app.live(web);
      await expect(app.up(objects)).rejects.toThrow(`the Helm release ${app.namespace}/shop`);

      const { findings } = await app.up(objects, { adopt: true });
      expect(findings).toMatchObject([
        { code: 'up/helm-release', next: expect.stringContaining("only Helm's history") },
      ]);
      await helm('rollback', 'shop', '1');
      await helm('uninstall', 'shop');
      expect(await app.configMapNames()).toEqual(['settings']);
      const after = await app.live(web);
      expect([after.metadata.uid, after.spec]).toEqual([before.metadata.uid, before.spec]);
      expect(after.metadata.labels).not.toHaveProperty(['app.kubernetes.io/managed-by']);
    },
  );

  test.each(['queued', 'done'])('goes on as an upgrade after it was stopped at "%s"', async (moment) => {
    const { app, helm } = await installedByHelm([configMap('settings')]);
    const objects = [configMap('settings'), annotated(configMap('seed'), { 'helm.sh/hook': 'pre-install' })];
    await expect(app.stoppedAt(moment).up(objects, { adopt: true })).rejects.toMatchObject({
      outcome: 'failed',
    });
    await app.up(objects);
    await helm('uninstall', 'shop');
    expect(await app.configMapNames()).toEqual(['settings']);
    expect((await app.live(objects[0])).metadata.labels).not.toHaveProperty(['app.kubernetes.io/managed-by']);
  });

  test('leaves to Helm what the sources do not have, and names it', async () => {
    const { app, helm } = await installedByHelm([configMap('taken'), configMap('left')]);
    const { findings } = await app.up([configMap('taken')], { adopt: true });
    expect(findings).toMatchObject([{ next: expect.stringContaining('Helm keeps ConfigMap/left') }]);
    await helm('uninstall', 'shop');
    expect(await app.configMapNames()).toEqual(['taken']);
  });
});
