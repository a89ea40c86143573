import { execFileSync } from 'node:child_process';
import { scryptSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { planRelease } from '../../src/core/plan/plan.js';
import { actionsOf, asResources, configMap, secret, TestApp } from '../core/release/support.js';
import { keelson } from '../support/cli.js';
import { noCluster } from '../support/cluster.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { missing } from '../support/programs.js';
import { KEELSON, Tmux } from '../support/tmux.js';

async function project(objects) {
  const app = await TestApp.create();
  const cwd = tempFolder({ 'keelson.yaml': `name: app\nnamespace: ${app.namespace}\nsources: [app.yaml]\n` });
  const write = (some) => writeFiles(cwd, { 'app.yaml': writeYamlStream(some) });
  write(objects);
  return { app, cwd, write, type: (line) => keelson(line.split(' '), { cwd, env: app.cluster.env }) };
}

const version = (key, password = 'correct-horse') => [
  configMap('settings', { key }),
  secret('login', { password }),
];

describe.skipIf(noCluster())('a release from the command line', () => {
  test('a saved plan holds no Secret value, and is applied only while nothing has changed', async () => {
    const { app, cwd, write, type } = await project(version('2', 'battery-staple'));
    await app.up(version('1'));
    expect((await type('diff --output plan.json')).code).toBe(0);
    const saved = readFileSync(join(cwd, 'plan.json'), 'utf8');
    expect(actionsOf(JSON.parse(saved))).toEqual({
      'ConfigMap/settings': 'update',
      'Secret/login': 'update',
    });
    expect(saved).not.toMatch(
      new RegExp(`correct-horse|battery-staple|${btoa('correct-hors')}|${btoa('battery-stap')}`),
    );
    const refusal = async (line = 'up --plan plan.json --json') => {
      const { code, json } = await type(line);
      expect([code, json.outcome, json.error.code]).toEqual([1, 'refused', 'plan/stale']);
      return json.error.message;
    };

    expect(await refusal('up --plan plan.json --json --name other')).toContain('saved for the app');
    const forAnother = JSON.parse(saved);
    forAnother.basis.clusters.local.uid = 'another';
    writeFiles(cwd, { 'another.json': JSON.stringify(forAnother) });
    expect(await refusal('up --plan another.json --json')).toContain('is another cluster');
    write(version('2', 'another-password'));
    expect(await refusal()).toContain('The sources give other objects');
    write(version('2', 'battery-staple'));
    await app.edit(configMap('settings'), { data: { byHand: 'yes' } });
    expect(await refusal()).toContain('ConfigMap/settings has changed in the cluster');

    await type('diff --output plan.json');
    expect((await type('up --plan plan.json --json')).json).toMatchObject({
      outcome: 'succeeded',
      revision: 2,
    });
    expect((await app.live(configMap('settings'))).data.key).toBe('2');
  });

  test("a saved plan's hash takes more than the cluster's UID to repeat, and version 1 still applies", async () => {
    const { app, cwd, type } = await project(version('2'));
    await app.up(version('1'));
    await type('diff --output plan.json');
    const saved = JSON.parse(readFileSync(join(cwd, 'plan.json'), 'utf8'));
    const release = { resources: asResources(version('2')), healthChecks: [] };
    const { digest } = await planRelease(app.session, release, app.options());
    const { metadata } = await app.api.get({ apiVersion: 'v1', kind: 'Namespace', name: 'kube-system' });
    const sources = scryptSync(digest, `${saved.basis.salt}${metadata.uid}`, 16).toString('hex');
    expect(saved.basis.sources).not.toBe(sources);

    const old = { ...saved, version: 1, basis: { ...saved.basis, sources } };
    writeFiles(cwd, { 'old.json': JSON.stringify(old) });
    expect((await type('up --plan old.json --json')).json).toMatchObject({
      outcome: 'succeeded',
      revision: 2,
    });
  });

  test.each([
    ['{"version": 3}', 'Upgrade Keelson'],
    ['{"version": 1}', 'its app is missing'],
    ['kind: ConfigMap', 'not JSON'],
  ])('%s is refused as a saved plan', async (text, message) => {
    const { code, stderr } = await keelson(['up', '--plan', 'plan.json'], {
      cwd: tempFolder({ 'plan.json': text }),
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test('the dry runs of rollback and down give their plans and write nothing', async () => {
    const { app, type } = await project(version('2'));
    await app.up(version('1'));
    await app.up(version('2'));
    expect(actionsOf((await type('rollback --dry-run --json')).json)).toMatchObject({
      'ConfigMap/settings': 'update',
    });
    expect((await type('down --dry-run')).stdout).toContain('2 to delete.');
    expect([(await app.ledger()).latest.number, await app.listed()]).toEqual([2, ['login', 'settings']]);
  });

  test('the history has the message and the git commit', async () => {
    const { cwd, type } = await project(version('1'));
    const git = (line) => execFileSync('git', line.split(' '), { cwd, encoding: 'utf8' }).trim();
    git('init -q');
    git('add .');
    git('-c user.name=test -c user.email=test@example.com commit -qm first');
    await type('up --yes -m ticket-7');
    expect((await type('history --json')).json.revisions).toMatchObject([
      { message: 'ticket-7', commit: git('rev-parse HEAD') },
    ]);
  });

  test('a large plan opens with a summary, and created objects can be shown without their Secret values', async () => {
    const { type } = await project([
      ...version('visible'),
      ...Array.from({ length: 45 }, (_, index) => configMap(`c${index}`)),
    ]);
    const { stdout } = await type('diff --show-created');
    expect(stdout).toMatch(/^Plan for .*\n47 to create\.\n +KIND +CREATE.*\n +ConfigMap +46\n +Secret +1\n/);
    expect(stdout).toContain('key: visible');
    expect(stdout).not.toContain(btoa('correct-hors'));
  });

  test.skipIf(missing('tmux'))('a piped source is confirmed on the terminal', async () => {
    const { app, cwd } = await project(version('1'));
    const terminal = new Tmux({ cwd, env: app.cluster.env });
    terminal.run(`cat app.yaml | ${KEELSON} up -f - --name app -n ${app.namespace}; echo "exit $?"`);
    await terminal.sees('Go ahead?');
    terminal.run('y');
    await terminal.sees('exit 0');
    expect(await app.configMapNames()).toEqual(['settings']);
  });
});
