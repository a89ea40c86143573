import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { devfileText, exec } from '../core/devfile/support.js';
import { keelson, ROOT, run } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const SHOP = join(ROOT, 'examples/shop/dev');

test('merge writes only when asked, and its output flattens to itself', async () => {
  const cwd = tempFolder();
  const printed = await keelson(['devfile', 'merge', SHOP, '--var', 'nodeVersion=24'], { cwd });
  expect(printed.stdout).toContain('image: node:24');
  expect(readdirSync(cwd)).toEqual([]);
  const written = await keelson(['devfile', 'merge', '-', '-o', 'out/flat.yaml'], {
    cwd,
    stdin: printed.stdout,
  });
  expect(written).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(join(cwd, 'out/flat.yaml'), 'utf8')).toBe(printed.stdout);
});

test('merge --explain shows the file behind each field', async () => {
  const { stdout } = await keelson(['devfile', 'merge', '--explain'], { cwd: SHOP });
  expect(stdout).toMatch(/container\.image +"node:22" +node\.yaml:\d+:\d+\n/);
  expect(stdout).toMatch(/container\.memoryLimit +"1Gi" +devfile\.yaml:\d+:\d+\n/);
});

test('override prints the patched content', async () => {
  const cwd = tempFolder({ 'base.yaml': 'variables: { a: x, b: x }', 'patch.yaml': 'variables: { b: z }' });
  const { json } = await keelson(['devfile', 'override', 'base.yaml', 'patch.yaml', '--json'], { cwd });
  expect(json).toEqual({ devfile: { variables: { a: 'x', b: 'z' } } });
});

test('validate exits with 0 when valid, 1 for problems and 2 for a file that is not there', async () => {
  const cwd = tempFolder({
    'good.yaml': devfileText({}),
    'bad.yaml': devfileText({ commands: [exec('a', 'b')] }),
  });
  const validate = (...args: string[]) => keelson(['devfile', 'validate', ...args], { cwd });
  expect(await validate('good.yaml')).toMatchObject({ code: 0, stdout: '1 devfile is valid.\n' });
  const bad = await validate('good.yaml', 'bad.yaml', '--json');
  expect(bad.code).toBe(1);
  expect(bad.json.problems).toMatchObject([
    { severity: 'error', at: { file: 'bad.yaml', line: 5, column: 18 } },
  ]);
  expect((await validate('gone.yaml')).code).toBe(2);
});

test('validate says when schema faults kept it from the rules', async () => {
  const validate = (content) => keelson(['devfile', 'validate', '-'], { stdin: devfileText(content) });
  expect((await validate({ bogus: 1 })).stdout).toContain('Once these are mended');
  expect((await validate({ commands: [exec('a', 'b')] })).stdout).not.toContain('Once these are mended');
});

test('schema prints the version that is asked for', async () => {
  const { json } = await keelson(['devfile', 'schema', '--schema-version', '2.0.0']);
  expect(json.title).toBe('devfile 2.0.0');
  expect(json.properties).not.toHaveProperty('variables');
});

test('keelson/devfile flattens, validates and renders', async () => {
  const script = `import { flattenDevfile, renderDevfile, validateDevfile } from 'keelson/devfile';
    const options = { cwd: 'examples/shop', variables: { nodeVersion: '24' } };
    const { devfile } = await flattenDevfile('dev', options);
    const { objects } = await renderDevfile('dev', options);
    const problems = await validateDevfile('vela.yaml', options);
    console.log(devfile.components[0].container.image, objects.map((o) => o.kind).join(), problems[0].code);`;
  const { stdout } = await run(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
  expect(stdout).toBe('node:24 Deployment,Service devfile/schema-version\n');
});
