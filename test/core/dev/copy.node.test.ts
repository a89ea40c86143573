import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { eventually, kubeconfigFile } from '../../support/cluster.js';
import { tempFolder } from '../../support/files.js';
import { noNode } from '../../support/node.js';
import { container, devProject, exec, freePort } from './project.js';

const READY = 'The devfile has no run command.';

/** Each path in the container's source folder, with a file's content or a link's target. */
async function contents(project) {
  const describe = `for p; do printf '%s\\0' "\${p#./}"; if [ -L "$p" ]; then printf '> %s' "$(readlink "$p")";
    elif [ -d "$p" ]; then printf /; else [ ! -x "$p" ] || printf '* '; cat "$p"; fi; printf '\\0'; done`;
  const others = '-mindepth 1 ! -name .keelson-copied ! -name devfile.yaml';
  const output = await project.inside(
    `cat >/tmp/describe <<'END'\n${describe}\nEND\nfind . ${others} -exec sh /tmp/describe {} +`,
  );
  return Object.fromEntries(
    Array.from(output.matchAll(/([^\0]*)\0([^\0]*)\0/g), ([, path, text]) => [path, text]),
  );
}

function holds(project, expected) {
  return eventually(async () => expect(await contents(project)).toEqual(expected));
}

/** A route to the API server whose open connections can be cut, or go silent as after a laptop's sleep. */
async function unreliableRoute(cluster) {
  const { fields } = cluster;
  const sockets = new Set<Socket>();
  const proxy = createServer((client) => {
    const server = connect(Number(new URL(fields.cluster.server).port), '127.0.0.1');
    for (const socket of [client, server]) sockets.add(socket.on('error', () => {}));
    client.pipe(server).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const cut = () => sockets.forEach((socket) => void socket.destroy());
  onTestFinished(() => {
    cut();
    proxy.close();
  });
  const server = `https://127.0.0.1:${(proxy.address() as { port: number }).port}`;
  const env = { KUBECONFIG: kubeconfigFile({ ...fields, cluster: { ...fields.cluster, server } }) };
  return { env, cut, silence: () => sockets.forEach((socket) => void socket.unpipe().pause()) };
}

describe.skipIf(noNode())('copying the sources', { timeout: 300_000 }, () => {
  test('names, links and executable bits arrive intact, and ignored files do not', async () => {
    const names = [
      'with space',
      `it's "quoted"`,
      '-rf',
      '@archive',
      '$(touch x)',
      'line\nbreak',
      'back\\slash',
      'é*',
      'n'.repeat(200),
    ];
    const odd = Object.fromEntries(names.map((name) => [name, name]));
    const outside = tempFolder({ secret: 'secret' });
    const ignored = { '.git/config': '', 'debug.log': '' };
    const project = await devProject({}, { ...odd, ...ignored, '.gitignore': '*.log', 'run.sh': 'run' });
    const path = (name: string) => join(project.cwd, name);
    chmodSync(path('run.sh'), 0o755);
    symlinkSync('run.sh', path('near'));
    symlinkSync(outside, path('far'));
    await project.start().prints(READY);
    const links = { near: '> run.sh', far: `> ${outside}` };
    expect(await contents(project)).toEqual({ ...odd, ...links, '.gitignore': '*.log', 'run.sh': '* run' });

    for (const name of [...names, 'near', 'far']) rmSync(path(name));
    symlinkSync('../nowhere', path('far'));
    chmodSync(path('run.sh'), 0o644);
    project.save({ '.gitignore': '' });
    await holds(project, { '.gitignore': '', 'debug.log': '', 'run.sh': 'run', far: '> ../nowhere' });
  });

  test('only what changed is copied, and only what was copied is deleted', async () => {
    const project = await devProject(
      {},
      { same: 'same', 'old/a': 'a', 'gen/b': 'b', 'swap/c': 'c', 'out/d': 'd', flat: '' },
    );
    const path = (name: string) => join(project.cwd, name);
    const first = project.start();
    await first.prints(READY);
    await project.inside('printf edited >same; printf made >gen/made; mv out /tmp/out; ln -s /tmp/out out');

    renameSync(path('old'), path('new'));
    for (const name of ['gen', 'swap', 'flat', 'out/d']) rmSync(path(name), { recursive: true });
    project.save({ swap: 'file', 'flat/e': 'e' });
    const kept = { gen: '/', 'gen/made': 'made', swap: 'file', flat: '/', 'flat/e': 'e' };
    await holds(project, { ...kept, same: 'edited', new: '/', 'new/a': 'a' });
    expect(await project.inside('ls /tmp/out')).toBe('d\n');

    first.child.kill('SIGKILL');
    await first.finished;
    rmSync(path('new'), { recursive: true });
    await project.start().prints(READY);
    expect(await contents(project)).toEqual({ ...kept, same: 'same', out: '/' });
  });

  test('a file never replaces a folder that holds data', async () => {
    const volumeMounts = [{ name: 'data', path: '/projects/data' }];
    const project = await devProject({
      components: [container({ volumeMounts }), { name: 'data', volume: { ephemeral: true } }],
    });
    const dev = project.start();
    await dev.prints(READY);
    await project.inside('printf rows >data/table');
    project.save({ data: 'a file' });
    await dev.prints('A file of yours has the name of that folder.');
    project.save({ '.gitignore': 'data' });
    await holds(project, { '.gitignore': 'data', data: '/', 'data/table': 'rows' });
  });

  test('a large file gets there, and back through the forwarded port', async () => {
    const port = await freePort();
    const large = randomBytes(8 * 1024 * 1024);
    const project = await devProject(
      {
        components: [container({ endpoints: [{ name: 'web', targetPort: port }] })],
        commands: [exec('serve', `httpd -f -p ${port}`, { kind: 'run' })],
      },
      { large, 'index.html': 'up' },
    );
    await project.start().answers('up');
    const returned = Buffer.from(await (await fetch(`http://127.0.0.1:${port}/large`)).arrayBuffer());
    const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
    expect(digest(returned)).toBe(digest(large));
  });

  test('a connection that breaks or goes silent leads to a new one, and a full copy', async () => {
    const project = await devProject({}, { file: 'mine' });
    const route = await unreliableRoute(project.cluster);
    const dev = project.start([], route.env);
    await dev.prints(READY);
    for (const [index, fault] of [route.cut, route.silence].entries()) {
      await project.inside('printf edited >file');
      fault();
      await dev.prints(READY, index + 2);
      expect(await contents(project)).toEqual({ file: 'mine' });
    }
  });
});
