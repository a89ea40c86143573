import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeYamlStream } from '../../../src/core/objects/yaml/write.js';
import { history } from '../../../src/core/release/status.js';
import { startKeelson } from '../../support/cli.js';
import { eventually, noCluster, privatePlane, TestCluster } from '../../support/cluster.js';
import { configMap, deployment, envFromKey, TestApp } from './support.js';
import { tap } from './tap.js';

/** Versions share some objects, and each has its own in two waves. */
function version(tag) {
  const own = [1, 2, 3, 4].map((number) => configMap(`${tag}-${number}`, { key: tag }));
  const common = [1, 2, 3].map((number) => configMap(`common-${number}`, { key: tag }));
  return [...own, ...common, deployment(`${tag}-web`, envFromKey(`${tag}-1`, 'key'))];
}

function startUp(cluster, { namespace }, objects) {
  const args = ['up', '-f', '-', '--name', 'app', '-n', namespace, '--yes', '--no-wait'];
  return startKeelson(args, { env: cluster.env, stdin: writeYamlStream(objects) });
}

async function expectExactly(app, tag) {
  const { items } = await app.api.list(
    { apiVersion: 'apps/v1', kind: 'Deployment' },
    { namespace: app.namespace },
  );
  const configMaps = await app.configMaps();
  const names = version(tag)
    .map(({ metadata }) => metadata.name)
    .sort();
  expect([...configMaps, ...items].map(({ metadata }) => metadata.name).sort()).toEqual(names);
  expect(new Set(configMaps.map(({ data }) => data.key))).toEqual(new Set([tag]));
  expect(await app.listed()).toEqual(names);
}

/** Runs version B over version A, or over nothing, and calls `strike` at the given write. */
async function strikeAt(app, writeNumber, hook, strike) {
  const { cluster, writes } = await tap(app.cluster, {
    [hook]: (request) => (request.writeNumber === writeNumber ? strike(run.child, run.output) : undefined),
  });
  const run = startUp(cluster, app, version('b'));
  return { result: await run.finished, writes };
}

describe.skipIf(noCluster())('faults', () => {
  test('after SIGKILL at 20 seeded points, the next version is all that is left', {
    timeout: 400_000,
  }, async () => {
    const rehearsal = await TestApp.create();
    await rehearsal.up(version('a'));
    const { writes } = await strikeAt(rehearsal, 0, 'onRequest', () => {});
    const points = writes.flatMap((_, index) => ['onRequest', 'onReply'].map((hook) => [index + 1, hook]));
    const [chosen] = fc.sample(fc.shuffledSubarray(points, { minLength: 20, maxLength: 20 }), {
      seed: 5,
      numRuns: 1,
    });

    const recoveries = [];
    for (const [writeNumber, hook] of chosen) {
      const app = await TestApp.create();
      await app.up(version('a'));
      const { result } = await strikeAt(app, writeNumber, hook, (child) => child.kill('SIGKILL'));
      expect(result.code).toBeNull();
      // Each waits out the dead run's lease, so they wait side by side.
      recoveries.push(app.up(version('c')).then(() => expectExactly(app, 'c')));
    }
    await Promise.all(recoveries);
  });

  test.each(['up', 'rollback'])(
    'after SIGKILL during %s with a restart, the next run finishes the restart',
    { timeout: 400_000 },
    async (command) => {
      const objects = (key) => [
        configMap('settings', { key }),
        deployment('web', envFromKey('settings', 'key')),
      ];
      const templateOf = async (app) => (await app.live(deployment('web'))).spec.template;
      async function killedAt(writeNumber) {
        const app = await TestApp.create();
        await app.up(objects('target'));
        await app.up(objects('current'));
        const before = await templateOf(app);
        const { cluster, writes } = await tap(app.cluster, {
          onReply: (request) => request.writeNumber === writeNumber && run.child.kill('SIGKILL'),
        });
        const rollbackArgs = ['rollback', '--name', 'app', '-n', app.namespace, '--yes', '--no-wait'];
        const run =
          command === 'up'
            ? startUp(cluster, app, objects('target'))
            : startKeelson(rollbackArgs, { env: cluster.env });
        await run.finished;
        await app.up(objects('target'));
        expect((await app.live(configMap('settings'))).data).toEqual({ key: 'target' });
        expect(await templateOf(app)).not.toEqual(before);
        expect((await app.ledger()).latest).toMatchObject({ number: 3, status: 'applied' });
        return writes;
      }

      const numbers = (await killedAt(0)).map((_, index) => index + 1);
      const [chosen] = fc.sample(fc.shuffledSubarray(numbers, { minLength: 5, maxLength: 5 }), {
        seed: 5,
        numRuns: 1,
      });
      await Promise.all(chosen.map(killedAt));
    },
  );

  test('a first run that is killed leaks nothing, and shows as interrupted', async () => {
    const app = await TestApp.create();
    await strikeAt(app, 5, 'onReply', (child) => child.kill('SIGKILL'));
    expect(await app.configMapNames()).not.toEqual([]);
    await eventually(async () =>
      expect((await history(app.session)).revisions).toMatchObject([{ status: 'interrupted' }]),
    );
    await app.down();
    const left = await app.cluster.kubectl([
      'get',
      'secrets,leases,deployments',
      '-n',
      app.namespace,
      '-o=name',
    ]);
    expect([left.stdout, await app.configMapNames()]).toEqual(['', []]);
  });

  test('Ctrl-C stops the run in order: nothing is pruned, and the lease is free', async () => {
    const app = await TestApp.create();
    await app.up(version('a'));
    const { result } = await strikeAt(app, 5, 'onRequest', async (child, output) => {
      child.kill('SIGINT');
      await eventually(() => expect(output.stderr).toContain('Stopping'));
    });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('Interrupted') });
    expect(await app.live(deployment('b-web'))).toBeUndefined();
    expect(await app.configMapNames()).toContain('a-1');
    expect((await app.ledger()).latest.status).toBe('interrupted');
    await app.up(version('c'));
    expect(app.progress.filter(({ type }) => type === 'note')).toEqual([]);
    await expectExactly(app, 'c');
  });

  test('of two runs at once, the second waits for the first and plans again', async () => {
    const app = await TestApp.create();
    await app.up(version('a'));
    let second: Promise<{ revision: number }>;
    const { result } = await strikeAt(app, 5, 'onRequest', async () => {
      second = app.up(version('c'));
      await eventually(() => expect(app.progress.at(-1).message).toMatch(/Waiting for another run/));
      await expect(app.up(version('d'), { timeoutMs: 0 })).rejects.toMatchObject({ code: 'lease/held' });
    });
    expect(result.code).toBe(0);
    expect((await second).revision).toBe(3);
    await expectExactly(app, 'c');
  });

  test('a run that stalls past its lease harms neither the objects nor the ledger of the next', async () => {
    const app = await TestApp.create();
    await app.up(version('a'));
    const { result } = await strikeAt(app, 2, 'onReply', async (child) => {
      child.kill('SIGSTOP');
      await app.up(version('c')).finally(() => child.kill('SIGCONT'));
    });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('Another run has taken over') });
    await expectExactly(app, 'c');
  });

  test('a write that is retried past the lease does not land after the next run', async () => {
    const app = await TestApp.create();
    await app.up(version('a'));
    let isCutOff = false;
    let next: Promise<unknown>;
    const { cluster } = await tap(app.cluster, {
      onRequest({ method, isWrite }, response) {
        if (isWrite && method === 'PATCH' && !next) {
          isCutOff = true;
          next = app.up(version('c')).finally(() => {
            isCutOff = false;
          });
        }
        return isCutOff && response.destroy();
      },
    });
    expect((await startUp(cluster, app, version('b')).finished).code).toBe(1);
    await next;
    await expectExactly(app, 'c');
  });

  test('429, 500 and lost replies are retried', async () => {
    const real = new TestCluster();
    const attempts = new Map();
    const attemptAt = ({ method, url }) => attempts.get(method + url);
    const { cluster } = await tap(real, {
      onRequest(request, response) {
        attempts.set(request.method + request.url, (attemptAt(request) ?? 0) + 1);
        if (!request.isWrite || attemptAt(request) > 1) return false;
        return response.writeHead(request.method === 'PATCH' ? 429 : 500, { 'retry-after': '1' }).end();
      },
      onReply: (request, response) =>
        request.method !== 'GET' && attemptAt(request) === 2 && response.destroy(),
    });
    const app = await TestApp.create({ namespace: await real.freshNamespace(), cluster });
    await app.up(version('a'));
    await app.up(version('b'));
    await expectExactly(app, 'b');
  });

  test('the run outlasts a restart of the server', { timeout: 300_000 }, async () => {
    const { plane, cluster } = await privatePlane({ controllers: false });
    const app = await TestApp.create({ namespace: 'default', cluster });
    await app.up(version('a'));
    let restarted: Promise<void>;
    const { result } = await strikeAt(app, 5, 'onRequest', async () => {
      await plane.stopApiServer();
      restarted = plane.startApiServer();
    });
    await restarted;
    expect(result).toMatchObject({ code: 0 });
    await expectExactly(app, 'b');
  });

  test('a user who is confined to one namespace ships, rolls back and removes an app', async () => {
    const admin = new TestCluster();
    const namespace = await admin.freshNamespace();
    const app = await TestApp.create({ namespace, cluster: await admin.account({ namespace }) });
    await app.up(version('a'), { wait: true });
    await app.up(version('b'));
    await app.rollback();
    await expectExactly(app, 'a');
    await app.down();
    expect(await app.configMapNames()).toEqual([]);
  });

  test('an unchanged run sends no write and no dry run', async () => {
    const first = await TestApp.create();
    await first.up(version('a'), { wait: true });
    const methods = new Set();
    const { cluster } = await tap(first.cluster, { onRequest: ({ method }) => void methods.add(method) });
    const again = await TestApp.create({ namespace: first.namespace, cluster });
    expect((await again.up(version('a'), { wait: true })).revision).toBe(1);
    expect([...methods]).toEqual(['GET']);
  });
});
