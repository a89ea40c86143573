import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { eventually } from '../../support/cluster.js';
import { noNode } from '../../support/node.js';
import { missing, program } from '../../support/programs.js';
import { KEELSON, Tmux } from '../../support/tmux.js';
import { container, devfileText, devProject, exec, freePort } from './project.js';

/** The build turns page.txt into the page that the run command serves. */
function webApp(port: number, { env = [] as object[], commands = [] as object[], ...fields } = {}) {
  return {
    components: [container({ endpoints: [{ name: 'web', targetPort: port }], env })],
    commands: [
      exec('build', 'grep -v broken page.txt >/dev/null || { echo no such word >&2; exit 3; }', {
        kind: 'build',
      }),
      exec(
        'serve',
        `mkdir -p /tmp/www; printf "$(cat page.txt)$MARK" >/tmp/www/index.html; httpd -f -p ${port} -h /tmp/www`,
        {
          kind: 'run',
        },
      ),
      ...commands,
    ],
    ...fields,
  };
}

describe.skipIf(noNode())('keelson dev', { timeout: 300_000 }, () => {
  test('answers with each saved page, outlives a failed build, and leaves only its volume', async () => {
    const port = await freePort();
    const app = webApp(port, {
      commands: [
        exec('hello', 'echo hello from $PROJECT_SOURCE; cat page.txt'),
        exec('bye', `wget -qO- 127.0.0.1:${port}; echo ' at last'`),
      ],
      events: { postStart: ['hello'], preStop: ['bye'] },
    });
    const data = { name: 'data', volume: {} };
    const project = await devProject(
      { ...app, components: [...app.components, data] },
      { 'page.txt': 'one' },
    );
    await project.cluster.applyForTest({
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: project.namespace },
      spec: {
        capacity: { storage: '1Gi' },
        accessModes: ['ReadWriteOnce'],
        hostPath: { path: project.cwd },
        claimRef: { namespace: project.namespace, name: 'shop-dev-data' },
      },
    });
    const dev = project.start();

    await dev.answers('one');
    expect(dev.output.stdout).toContain(
      `web: http://127.0.0.1:${port}\nhello | hello from /projects\nhello | one\n`,
    );
    project.save({ 'page.txt': 'two' });
    await dev.answers('two');

    project.save({ 'page.txt': 'broken' });
    await dev.prints('"build" failed with exit code 3.');
    expect(dev.output.stdout).toContain('build | no such word');
    await dev.answers('two');
    project.save({ 'page.txt': 'three' });
    await dev.answers('three');

    const { code, stdout } = await dev.stop();
    expect(code).toBe(0);
    expect(stdout).toMatch(/bye \| three at last\n$/);
    expect(stdout.match(/hello from/g)).toHaveLength(1);
    expect(await project.kubectl('get', 'deploy,service,pvc', '-o', 'name')).toBe(
      'persistentvolumeclaim/shop-dev-data\n',
    );
  });

  test('applies a changed devfile, and goes on with the previous one if it is faulty or refused', async () => {
    const port = await freePort();
    const project = await devProject(webApp(port), { 'page.txt': 'page' });
    const dev = project.start();
    await dev.answers('page');

    project.save({ 'devfile.yaml': `${devfileText(webApp(port))}unknown: 1\n` });
    await dev.prints('The loop goes on with the previous devfile.');
    await dev.answers('page');

    const marked = webApp(port, { env: [{ name: 'MARK', value: '!' }] });
    project.save({ 'devfile.yaml': devfileText(marked) });
    await dev.answers('page!');

    const inlined = writeYaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'Not Valid' } });
    const components = [...marked.components, { name: 'settings', kubernetes: { inlined } }];
    project.save({ 'devfile.yaml': devfileText({ ...marked, components }) });
    await dev.prints('The change was not applied.');
    project.save({ 'page.txt': 'still' });
    await dev.answers('still!');
  });

  test('takes another port if one is taken, and keeps it when the Pod is deleted', async () => {
    const taken = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void taken.close());
    await once(taken, 'listening');
    const { port } = taken.address() as { port: number };
    const project = await devProject(webApp(port), { 'page.txt': 'page' });
    const dev = project.start();
    await dev.answers('page');
    expect(dev.output.stderr).toContain(`The local port ${port} is taken, so "web" gets the port`);

    await project.kubectl('delete', 'pod', '--all');
    await dev.prints('Reconnecting.');
    await dev.answers('page');
  });

  test('leaves the deployed app alone, and uses the Kubernetes components that it has', async () => {
    const inlined = writeYaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } });
    const components = [container(), { name: 'settings', kubernetes: { inlined } }];
    const project = await devProject({ components, commands: [exec('serve', 'sleep inf', { kind: 'run' })] });
    expect(await project.keelson('up', '--yes', '--no-wait')).toMatchObject({ code: 0 });
    const deployed = () =>
      project.kubectl(
        'get',
        'deploy/shop',
        'cm/settings',
        '-o',
        'jsonpath={.items[*].metadata.uid} {.items[*].metadata.labels}',
      );
    const before = await deployed();

    const dev = project.start();
    await dev.prints('Running "serve"');
    expect(await dev.stop()).toMatchObject({ code: 0 });
    expect(await deployed()).toBe(before);
    expect(await project.kubectl('get', 'deploy', '-o', 'name')).toBe('deployment.apps/shop\n');
  });

  test.each([
    ['tar', 'sh', 'has no `tar`, which it takes to copy the sources.'],
    ['a shell', 'env', 'has no working `sh`'],
  ])('says that an image lacks %s, and removes what it shipped', async (_what, onPath, message) => {
    // BusyBox's shell finds its own programs without PATH, so a copy of it has "tar" renamed to "taq".
    const offset = readFileSync(program('busybox')).indexOf('\0tar\0taskset\0') + '\0ta'.length;
    const script = `cp /bin/busybox /tools/${onPath}; printf q | dd of=/tools/${onPath} bs=1 seek=${offset} conv=notrunc`;
    const volumeMounts = [{ name: 'bin', path: '/tools' }];
    const project = await devProject({
      components: [
        container({ command: ['/bin/sleep', 'inf'], env: [{ name: 'PATH', value: '/tools' }], volumeMounts }),
        container({ command: ['sh', '-c', script], volumeMounts }, 'install'),
        { name: 'bin', volume: { ephemeral: true } },
      ],
      commands: [{ id: 'install', apply: { component: 'install' } }, exec('serve', 'true', { kind: 'run' })],
      events: { preStart: ['install'] },
    });
    const { code, stderr } = await project.start().finished;
    expect(stderr).toMatch(
      /devfile\.yaml:\d+:\d+: error: The image "localhost\/busybox:1" of the container "tools"/,
    );
    expect(stderr).toContain(message);
    expect(code).toBe(1);
    expect(await project.kubectl('get', 'deploy', '-o', 'name')).toBe('');
  });

  test('names the right that is missing', async () => {
    const project = await devProject({});
    const resources = [
      'deployments',
      'replicasets',
      'pods',
      'secrets',
      'leases',
      'events',
      'configmaps',
      'services',
    ];
    const account = await project.cluster.account({
      namespace: project.namespace,
      rules: [{ apiGroups: ['*'], resources, verbs: ['*'] }],
    });
    expect(await project.start([], account.env).finished).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('You may not use pods/exec in this namespace.'),
    });
  });

  test.skipIf(missing('tmux'))('shows the log above the state and the URLs on a terminal', async () => {
    const port = await freePort();
    const project = await devProject(webApp(port), { 'page.txt': 'page' });
    const terminal = new Tmux({ cwd: project.cwd, env: project.cluster.env });
    terminal.run(`${KEELSON} dev -n ${project.namespace}; echo "exit $?"`);
    const view = `● Running "serve"\n  web: http://127.0.0.1:${port}\n  Ctrl-C stops.`;
    await eventually(() => expect(terminal.screen).toContain(view), 120_000);

    project.save({ 'page.txt': 'broken' });
    await terminal.sees(/build \| no such word\n[\s\S]*● "build" failed with exit code 3/);
    terminal.press('C-c');
    await terminal.sees('shop.dev is removed.\nexit 0');
    expect(terminal.screen).not.toContain('●');
    expect(terminal.modes).toContain('cursor=1');
  });
});
