import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { actionsOf, configMap, deployment, envFromKey, secret } from '../core/release/support.js';
import { CLI, run } from '../support/cli.js';
import { eventually, noCluster } from '../support/cluster.js';
import { crd } from '../support/crd.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { missing, program } from '../support/programs.js';
import { project } from './project.js';

const constructApp = (...objects) => `
import { ApiObject, App, Chart, type ApiObjectProps } from 'keelson';

const objects: ApiObjectProps[] = ${JSON.stringify(objects)};
const app = new App();
const chart = new Chart(app, 'shop');
for (const object of objects) new ApiObject(chart, object.metadata.name, object);
app.synth();
`;

const APPFILE = `
name: test
services:
  nginx:
    type: webservice
    image: nginx
    env:
      - { name: NAME, value: kubevela }
    svc:
      type: NodePort
      ports: [{ port: 80 }]
`;

const namesOf = (objects) => objects.map(({ metadata }) => metadata.name);

describe.skipIf(noCluster())('up', () => {
  test('a construct app goes through synth, graph, up, an up that prunes, and down', async () => {
    const web = deployment('web', { replicas: 1, ...envFromKey('settings', 'key') });
    const { keelson, cwd, owned, namespace } = await project({
      'keelson.yaml': 'name: shop\n',
      'main.ts': constructApp(web, configMap('settings'), configMap('extra')),
    });
    expect(namesOf((await keelson('synth --json')).json.objects)).toEqual(['web', 'settings', 'extra']);
    expect((await keelson('graph --json')).json.edges).toContainEqual(
      expect.objectContaining({ from: `${namespace}/Deployment/web`, to: `${namespace}/ConfigMap/settings` }),
    );

    const first = await keelson('up --yes');
    expect(first).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/3 to create.\n.* is at revision 1/),
    });
    expect(first.stdout).toMatch(/Deployment\/web +main.ts:\d+.*construct shop\/web/);
    expect(first.stderr).toMatch(/created .*ConfigMap\/settings\n(.*\n)*created .*Deployment\/web/);
    expect((await owned('deployments'))[0].status.availableReplicas).toBe(1);

    writeFiles(cwd, { 'main.ts': constructApp(web, configMap('settings')) });
    expect(actionsOf((await keelson('up --yes --json')).json)['ConfigMap/extra']).toBe('delete');
    expect(namesOf(await owned('deployments,configmaps'))).toEqual(['web', 'settings']);

    expect((await keelson('down --yes')).code).toBe(0);
    expect(await owned('deployments,configmaps')).toEqual([]);
    expect((await keelson('status --json')).json.error.code).toBe('app/not-found');
  });

  test('an Appfile leaves a Deployment and a NodePort Service, whose status needs no source', async () => {
    const { keelson, owned } = await project({ 'vela.yaml': APPFILE });
    expect(await keelson('up --yes')).toMatchObject({ code: 0 });
    expect(await owned('deployments,services')).toMatchObject([
      { kind: 'Deployment', metadata: { name: 'nginx' } },
      { kind: 'Service', spec: { type: 'NodePort' } },
    ]);
    const { json } = await keelson('status --name test --json', { cwd: tempFolder() });
    expect(json).toMatchObject({ healthy: true, latest: { revision: 1 } });
    expect(json.objects[0].message).toMatch(/Ready: ?1\/1/i);
  });

  test('diff, history and rollback, with no Secret value in any output', async () => {
    const version = (password) => ({ 'app.yaml': writeYamlStream([secret('db', { password })]) });
    const { keelson, cwd, owned } = await project(version('hunter2'));
    const app = '-f app.yaml --name db';
    expect(await keelson(`up ${app}`)).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
    expect(await keelson('up -f app.yaml --yes')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--name'),
    });
    expect(await owned('secrets')).toEqual([]);
    await keelson(`up ${app} --yes`);
    expect((await keelson(`diff ${app} --exit-code`)).code).toBe(0);

    writeFiles(cwd, version('swordfish'));
    const diff = await keelson(`diff ${app} --exit-code`);
    expect(diff).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('~ data.password: "***" -> "***"'),
    });
    const outputs = [
      diff,
      await keelson(`up ${app} --yes --json`),
      await keelson('rollback --name db --yes'),
    ];
    expect(JSON.stringify(outputs)).not.toMatch(/hunter2|swordfish|aHVudGVyMg|c3dvcmRmaXNo/);
    expect((await owned('secrets'))[0].data.password).toBe(btoa('hunter2'));
    expect((await keelson('history --name db')).stdout).toMatch(
      /\n3 .*succeeded +1 +rolled back to revision 1/,
    );
  });

  test('a refused plan exits with 1, from diff and from up', async () => {
    const { keelson } = await project({
      'app.yaml': writeYamlStream([deployment('web', envFromKey('nope', 'key'))]),
    });
    const diff = await keelson('diff -f app.yaml --name web --json');
    expect([diff.code, diff.json.findings]).toMatchObject([
      1,
      [{ severity: 'error', at: { file: 'app.yaml' } }],
    ]);
    expect(await keelson('up -f app.yaml --name web --yes')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/"nope"/),
    });
    expect((await keelson('up -f app.yaml --name web --yes --external cm/nope')).code).toBe(0);
  });

  test('--controller applies the Application and its HealthScope, and writes .vela/deploy.yaml', async () => {
    const files = { 'vela.yaml': APPFILE, '.vela/deploy.yaml': '# Left by vela up, for all to read.' };
    const { keelson, cwd, owned, cluster } = await project(files);
    const versions = ['v1beta1', 'v1alpha2'];
    await cluster.applyForTest(
      ...['Application', 'HealthScope'].map((kind) => crd('core.oam.dev', kind, { versions })),
    );
    await eventually(() => owned('applications,healthscopes'));
    expect(await keelson('up --controller --oam-version v1alpha2 --yes')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('No KubeVela controller has taken up'),
    });
    expect(namesOf(await owned('applications,healthscopes,deployments'))).toEqual([
      'test',
      'test-default-health',
    ]);
    const file = join(cwd, '.vela/deploy.yaml');
    expect(readFileSync(file, 'utf8')).toMatch(/v1alpha2\nkind: Application\n.*---\n.*kind: HealthScope/s);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test.skipIf(missing('tmux'))('on a terminal it asks, and shows live progress', async () => {
    const waiting = deployment('web', { replicas: 1, image: 'pending' });
    const { cwd, owned, cluster, namespace } = await project({ 'app.yaml': writeYamlStream([waiting]) });
    const tmux = (...args) =>
      run(program('tmux'), ['-S', join(cwd, 'tmux'), ...args], { env: { ...cluster.env, CI: undefined } });
    const shows = (pattern) =>
      eventually(async () => expect((await tmux('capture-pane', '-p')).stdout).toMatch(pattern));
    const up = `"${process.execPath}" "${CLI}" up -f app.yaml --name web -n ${namespace}; echo "exit $?"`;
    await tmux('new-session', '-d', '-x', '120', '-y', '50', '-c', cwd, `trap : INT; ${up}; ${up}; sleep 60`);
    onTestFinished(() => tmux('kill-server'));

    await shows(/1 to create.\nGo ahead\? \[y\/N\]/);
    await tmux('send-keys', 'n', 'Enter');
    await shows(/Nothing was changed.\nexit 1\n.*Go ahead/s);
    expect(await owned('deployments')).toEqual([]);
    await tmux('send-keys', 'y', 'Enter');
    await shows(/created .*Deployment\/web\n. Waiting for 1 object to be healthy\n.*0 of 1 replicas ready/);
    await tmux('send-keys', 'C-c');
    await shows(/Interrupted.\n.*\nexit 1/);
  });
});
