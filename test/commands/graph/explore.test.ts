import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeYamlStream } from '../../../src/core/objects/yaml/write.js';
import { keelson } from '../../support/cli.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing } from '../../support/programs.js';
import { KEELSON, Tmux } from '../../support/tmux.js';
import { APP, lineOf } from '../../ui/explore/fixtures.js';
import { TRAFFIC } from '../../web/traffic-fixture.js';

const EXPLORE = `${KEELSON} graph explore`;
const SHELL_MODES = 'alternate=0 cursor=1 wrap=1';

/** Shows its arguments, waits for a line, and mends the broken reference. */
const EDITOR_SCRIPT =
  'echo "editing $1 $(basename "$2")"; read -r name; text=$(sed "s/absent/$name/" "$2"); echo "$text" > "$2"';

test('with no terminal it says which command to use instead', async () => {
  const result = await keelson(['graph', 'explore', '-f', '.'], { cwd: tempFolder({ 'app.yaml': APP }) });
  expect(result).toMatchObject({ code: 2, stdout: '' });
  expect(result.stderr).toMatch(/needs a terminal.*`keelson graph`/s);
});

describe.skipIf(missing('tmux'))('in a terminal', () => {
  async function start(commandLine: string, env = {}) {
    const cwd = tempFolder({ 'my $app.yaml': APP, 'editor.sh': EDITOR_SCRIPT });
    const tmux = new Tmux({ cwd, env });
    tmux.run(
      `stty -g > before; ${commandLine}; echo "exit=$?"; stty -g | cmp - before && echo "tty" "restored"`,
    );
    await tmux.sees('q quit');
    return { cwd, tmux };
  }

  async function expectRestored(tmux: Tmux, code: number) {
    await tmux.sees(`exit=${code}\ntty restored`);
    expect(tmux.modes).toBe(SHELL_MODES);
    expect(tmux.screen).not.toContain('Objects');
  }

  test('it fills the window, follows resizes, and q quits with 0, also where CI is set', async () => {
    const { tmux } = await start(`${EXPLORE} secret/db -f .`, { CI: 'true' });
    expect(tmux.screen).toMatch(/^ Objects › Secret\/db .*\n╭.{78}╮\n(│.{78}│\n){19}╰.*\n.*\n.*q quit\n$/);
    tmux.command('resize-window', '-x', '130', '-y', '30');
    await tmux.sees(/\n╭.{128}╮\n(│.{128}│\n){25}╰/);
    tmux.command('resize-window', '-x', '30', '-y', '8');
    await tmux.sees('Enlarge the window');
    tmux.command('resize-window', '-x', '60', '-y', '20');
    await tmux.sees(/\n╭─ Secret\/db ─{46}╮\n(│.{58}│\n){15}╰/);
    tmux.press('q');
    await expectRestored(tmux, 0);
  });

  test("it shows a workload's traffic, filters findings, and switches environments", async () => {
    const cwd = tempFolder({
      'keelson.yaml': 'environments: {dev: {sources: [dev.yaml]}, prod: {sources: [prod.yaml]}}',
      'dev.yaml': writeYamlStream(TRAFFIC),
      'prod.yaml': APP,
    });
    const tmux = new Tmux({ cwd });
    tmux.command('resize-window', '-x', '80', '-y', '30');
    tmux.run(`${EXPLORE} deploy/api`);
    await tmux.sees('Traffic (w): 4 in, 1 out, 1 blocked');
    tmux.press('w');
    await tmux.sees(
      /api.example.com\/v1.*Gateway\/public.*HTTPRoute\/api.*Service\/api port 80 .*api port 8080/s,
    );
    await tmux.sees('The ingress is blocked by NetworkPolicy db-clients.');

    tmux.press('v', 'Down', 'Enter');
    await tmux.sees(/prod {2}✗ 1 error/);
    tmux.press('f', 's', 'n');
    await tmux.sees(/Findings: errors, references.*"absent".*prod.yaml:\d+/s);
    tmux.press('/', 'kind:cm');
    await tmux.sees('cm/settings');
  });

  test('a save redraws the graph, and a file that does not parse leaves the last good one', async () => {
    const { tmux, cwd } = await start(`${EXPLORE} -f .`);
    writeFiles(cwd, { 'my $app.yaml': `${APP}---\nkind: [unclosed\n` });
    await tmux.sees(/STALE\n ✗ my \$app\.yaml:\d+.*last good graph.*deploy\/worker/s);
    writeFiles(cwd, { 'my $app.yaml': APP.replace('name: absent', 'name: settings') });
    await tmux.sees('✓ no errors');
    await tmux.stopsSeeing(/STALE|absent/);
    tmux.press('C-c');
    await expectRestored(tmux, 0);
  });

  test('e hands the terminal to $EDITOR at the line, and takes it back', async () => {
    const { tmux } = await start(`${EXPLORE} -f .`, { EDITOR: 'sh editor.sh' });
    tmux.press('f', 'e');
    await tmux.sees(`editing +${lineOf('name: absent')} my $app.yaml`);
    expect(tmux.modes).toBe(SHELL_MODES);
    tmux.run('settings');
    await tmux.sees('Nothing is broken.');
    tmux.press('q');
    await expectRestored(tmux, 0);
  });

  test('it says so when the editor cannot start', async () => {
    const { tmux } = await start(`${EXPLORE} -f .`, { EDITOR: 'no-such-editor' });
    tmux.press('e');
    await tmux.sees('Could not start "no-such-editor"');
  });

  test('with objects piped in, keys come from the terminal', async () => {
    const { tmux } = await start(`cat *.yaml | ${EXPLORE} -f -`);
    tmux.press('e');
    await tmux.sees('There is no file to edit');
    tmux.press('q');
    await expectRestored(tmux, 0);
  });

  test('a signal restores the terminal', async () => {
    const { tmux, cwd } = await start(`sh -c 'echo $$ > pid; exec ${EXPLORE} -f .'`);
    process.kill(Number(readFileSync(join(cwd, 'pid'), 'utf8')), 'SIGTERM');
    await expectRestored(tmux, 143);
  });

  test('a crash is reported on the restored terminal', async () => {
    const preload = `process.on('SIGUSR2', () => { throw new Error('a bug'); });`;
    const NODE_OPTIONS = `--require ${join(tempFolder({ 'bug.cjs': preload }), 'bug.cjs')}`;
    const { tmux, cwd } = await start(`sh -c 'echo $$ > pid; exec ${EXPLORE} -f .'`, { NODE_OPTIONS });
    process.kill(Number(readFileSync(join(cwd, 'pid'), 'utf8')), 'SIGUSR2');
    await expectRestored(tmux, 70);
    expect(tmux.screen).toContain('Error: a bug');
  });

  test('Ctrl+Z gives the shell back, and fg resumes at the new size', async () => {
    const { tmux } = await start(`${EXPLORE} -f .`);
    tmux.press('C-z');
    await expectRestored(tmux, 148);
    tmux.command('resize-window', '-x', '100', '-y', '24');
    tmux.run('fg');
    await tmux.sees(/\n╭.{98}╮\n/);
    tmux.press('u');
    await tmux.sees('ConfigMap/spare');
  });
});
