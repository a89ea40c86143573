import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { noCluster, TestCluster } from '../../support/cluster.js';
import { tempFolder } from '../../support/files.js';
import { apply, composite, configMap, devfileText, serve } from '../devfile/support.js';

/** Stands in for docker or podman, which need an engine. It logs its name, its arguments and its input. */
const recorder = (name: string) => `#!/bin/sh\nread -r input\necho ${name} "$@" $input >> calls\n`;

async function deployable(dockerfile: object, programs: string[]) {
  const cluster = new TestCluster();
  const namespace = await cluster.freshNamespace();
  const devfile = devfileText({
    metadata: { name: 'shop' },
    components: [
      { name: 'image', image: { imageName: 'shop:1', dockerfile } },
      { name: 'unused', image: { imageName: 'unused:1', dockerfile } },
      { name: 'release', kubernetes: { inlined: configMap('release') } },
    ],
    commands: [
      apply('build', 'image'),
      apply('release', 'release'),
      composite('deploy', ['build', 'release'], { group: { kind: 'deploy' } }),
    ],
  });
  const recorders = Object.fromEntries(programs.map((name) => [`bin/${name}`, recorder(name)]));
  const cwd = tempFolder({ 'app/devfile.yaml': devfile, ...recorders });
  for (const name of programs) chmodSync(join(cwd, 'bin', name), 0o755);
  const up = ['up', '-f', 'app/devfile.yaml', '--deploy', '--yes', '-n', namespace];
  return {
    app: join(cwd, 'app'),
    up: (...args: string[]) => cluster.keelson([...up, ...args], { cwd, env: { PATH: join(cwd, 'bin') } }),
    calls: () => (existsSync(join(cwd, 'calls')) ? readFileSync(join(cwd, 'calls'), 'utf8') : ''),
  };
}

describe.skipIf(noCluster())("a devfile's image components", { timeout: 180_000 }, () => {
  test('up builds and pushes those that the deploy command applies, with docker first', async () => {
    const dockerfile = {
      uri: 'docker/Dockerfile',
      buildContext: '$PROJECT_SOURCE/src',
      args: ['--no-cache'],
    };
    const { up, calls, app } = await deployable(dockerfile, ['docker', 'podman']);
    expect(await up()).toMatchObject({ code: 0, stderr: expect.not.stringContaining('warning') });
    expect(calls()).toBe(
      `docker build -t shop:1 -f ${app}/docker/Dockerfile --no-cache ${app}/src\ndocker push shop:1\n`,
    );
  });

  test('podman serves too, and a Dockerfile may come from a URL', async () => {
    const uri = `${await serve({ '/Dockerfile': 'FROM scratch\n' })}/Dockerfile`;
    const { up, calls, app } = await deployable({ uri }, ['podman']);
    expect(await up()).toMatchObject({ code: 0 });
    expect(calls()).toBe(`podman build -t shop:1 -f - ${app} FROM scratch\npodman push shop:1\n`);
  });

  test('with neither, up says so and ships only with --skip-build', async () => {
    const { up } = await deployable({ uri: 'Dockerfile' }, []);
    expect((await up('--json')).json).toMatchObject({
      outcome: 'refused',
      error: {
        message: expect.stringContaining('neither docker nor podman'),
        at: { file: 'app/devfile.yaml' },
      },
    });
    expect(await up('--skip-build')).toMatchObject({ code: 0 });
  });
});
