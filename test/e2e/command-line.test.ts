import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, keelson, ROOT, run } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const configMap = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n`;

function inShell(line: string, cwd: string, env = {}) {
  const script = `keelson() { "$NODE" "$CLI" "$@"; }; set -o pipefail; ${line}`;
  return run('bash', ['-c', script], { cwd, env: { NODE: process.execPath, CLI, ...env } });
}

test('a mistyped command gets a suggestion', async () => {
  const { code, stderr } = await keelson(['graph', 'chek']);
  expect(code).toBe(2);
  expect(stderr).toContain('Did you mean "keelson graph check"?');
});

test.each([
  ['graph check --fiel=a.yaml', 'Did you mean "--file"?'],
  ['apply -f manifests', 'Did you mean "keelson up"?'],
  ['graph check manifests', 'write `keelson graph check -f manifests`.'],
  ['graph impact', /Missing 1 required arg:\n.*\n {2}Next: Add --help/],
  ['graph impact cm/a --depth deep', 'error: --depth: Expected an integer'],
  ['status shop', '`keelson status --name shop`'],
  ['rollback latest', 'A revision is a number from 1, but got "latest".'],
])('wrong usage says what to type: %s', async (line, advice) => {
  const { code, stderr } = await keelson(line.split(' '));
  expect(code).toBe(2);
  expect(stderr).toMatch(advice);
});

test('wrong usage is JSON under --json', async () => {
  const { code, json } = await keelson(['synth', '--nope', '--json']);
  expect(code).toBe(2);
  expect(json.error).toMatchObject({ code: 'usage', message: expect.stringContaining('--nope') });
});

test('every command has a summary and examples', () => {
  const { commands } = JSON.parse(readFileSync(join(ROOT, 'oclif.manifest.json'), 'utf8'));
  const lacking = Object.keys(commands).filter(
    (id) => !commands[id].summary || !commands[id].examples?.length,
  );
  expect(Object.keys(commands)).toContain('up');
  expect(lacking).toEqual([]);
});

test('bash completes commands and flags', async () => {
  const cwd = tempFolder();
  const complete = (words: string) =>
    `COMP_WORDS=(${words}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _keelson_autocomplete; echo "\${COMPREPLY[@]}"`;
  const setUp = 'keelson autocomplete bash >/dev/null && eval "$(keelson autocomplete script bash)"';
  const line = [setUp, complete('keelson graph che'), complete('keelson up --dry')].join('; ');
  const { stdout } = await inShell(line, cwd, { XDG_CACHE_HOME: cwd });
  expect(stdout.trim().split(/\s+/)).toEqual(['check', '--dry-run']);
});

test('a reader that leaves early ends the run quietly', async () => {
  const many = Array.from({ length: 5000 }, (_, at) => configMap(`c${at}`)).join('---\n');
  const result = await inShell('keelson synth --stdout -f a.yaml | head -1', tempFolder({ 'a.yaml': many }));
  expect(result).toMatchObject({ code: 0, stdout: 'apiVersion: v1\n', stderr: '' });
});

test.skipIf(!existsSync('/dev/full'))('a full disk gives one clear error', async () => {
  const cwd = tempFolder({ 'a.yaml': configMap('a') });
  const { code, stderr } = await inShell('keelson synth --stdout -f a.yaml >/dev/full', cwd);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^error: .*no space left.*\n {2}Next: Free some disk space.*\n$/);
});

test('piped objects are never taken for an id', async () => {
  const { code, stderr } = await keelson(['graph', 'impact', '-f', '-'], { stdin: configMap('a') });
  expect(code).toBe(2);
  expect(stderr).toMatch(/Missing 1 required arg/);
});
