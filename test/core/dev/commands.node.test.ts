import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/cluster.js';
import { noNode } from '../../support/node.js';
import { container, devProject, exec, freePort } from './project.js';

function composite(
  id: string,
  commands: string[],
  { kind, parallel }: { kind?: string; parallel?: boolean } = {},
) {
  return { id, composite: { commands, parallel, group: kind ? { kind, isDefault: true } : undefined } };
}

/** It first counts the children of the run before it. Those have left their session or environment, or ignore SIGTERM. */
const STUBBORN = `
echo "left $(ps -o args | grep -c '^sleep 70.$')"
(setsid sleep 701 &)
(env -i sleep 702 &)
(trap '' TERM; exec sleep 703) &
until [ "$(ps -o args | grep -c '^sleep 70.$')" -ge 3 ]; do sleep 0.1; done
echo started
wait`;

describe.skipIf(noNode())("a devfile's commands", { timeout: 300_000 }, () => {
  test('the old process and its children are gone before the new one starts, even after a kill', async () => {
    const project = await devProject({ commands: [exec('serve', STUBBORN, { kind: 'run' })] }, { old: '' });
    const killed = project.start();
    await killed.prints('serve | started');
    project.save({ new: '' });
    await killed.prints('serve | started', 2);
    expect(killed.output.stdout.match(/left \d+/g)).toEqual(['left 0', 'left 0']);
    const pod = await project.kubectl('get', 'pods', '-o', 'name');
    killed.child.kill('SIGKILL');
    await killed.finished;

    const next = project.start();
    await next.prints('serve | started');
    expect(next.output.stdout).toContain('left 0');
    expect(await project.kubectl('get', 'pods', '-o', 'name')).toBe(pod);
    expect(await next.stop()).toMatchObject({ code: 0 });
    expect(await project.kubectl('get', 'deploy', '-o', 'name')).toBe('');
  });

  test('a save leaves alone the commands that reload by themselves', async () => {
    const project = await devProject({
      commands: [
        exec('install', 'echo once', { hotReloadCapable: true }),
        exec('compile', 'echo again'),
        composite('build', ['install', 'compile'], { kind: 'build' }),
        exec('hot', 'echo up; sleep 801', { hotReloadCapable: true }),
        exec('cold', 'echo up; sleep 802'),
        composite('both', ['hot', 'cold'], { kind: 'run', parallel: true }),
      ],
    });
    const dev = project.start();
    await dev.prints(' | up', 2);
    project.save({ file: '' });
    await dev.prints('cold | up', 2);
    expect(dev.output.stdout.trim().split('\n').sort()).toEqual([
      ...['cold | up', 'cold | up', 'compile | again', 'compile | again', 'hot | up', 'install | once'],
    ]);
    await eventually(async () => {
      expect(await project.inside("ps -o args | grep '^sleep 80' | sort")).toBe('sleep 801\nsleep 802\n');
    });
  });

  test('--debug runs the debug command, and only then is its port forwarded', async () => {
    const port = await freePort();
    const project = await devProject(
      {
        components: [container({ endpoints: [{ name: 'debug', targetPort: port, exposure: 'none' }] })],
        commands: [
          exec('serve', 'sleep inf', { kind: 'run' }),
          exec('inspect', `httpd -f -p ${port}`, { kind: 'debug' }),
        ],
      },
      { 'index.html': 'debugger' },
    );
    const plain = project.start();
    await plain.prints('Running "serve"');
    expect(plain.output.stdout).toBe('');
    plain.child.kill('SIGKILL');
    await project.start(['--debug']).answers('debugger', 'debug');
  });

  test('`dev run` gives the output and exit code of one command, and Ctrl-C stops it', async () => {
    const env = [{ name: 'WORDS', value: 'a "b" `c` $(d) \\ $PROJECTS_ROOT' }];
    const project = await devProject(
      {
        commands: [
          exec('show', 'pwd; printf "%s\\n" "$WORDS"; printf "\\033[31mred\\n" >&2', {
            env,
            workingDir: '$PROJECT_SOURCE/my dir',
          }),
          exec('fail', 'exit 42'),
          exec('never', 'echo never'),
          composite('check', ['show', 'fail', 'never'], { kind: 'test' }),
          exec('slow', 'echo waiting; sleep 901'),
        ],
      },
      { 'my dir/file': '' },
    );
    expect(await project.keelson('dev', 'run', 'show')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Start `keelson dev`'),
    });
    await project.start().prints('The devfile has no run command.');

    expect(await project.keelson('dev', 'run', 'test')).toMatchObject({
      code: 42,
      stdout: '/projects/my dir\na "b" `c` $(d) \\ /projects\n',
      stderr: 'red\n',
    });
    expect(await project.keelson('dev', 'run', 'shw')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "show"?'),
    });
    const slow = project.start(['run', 'slow']);
    await slow.prints('waiting');
    expect(await slow.stop()).toMatchObject({ code: 1 });
    expect(await project.inside('ps -o args')).not.toContain('sleep 901');
  });
});
