import { expect, it } from 'vitest';
import { keelson } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';

const FILES = {
  'good.cue': '\ufeffport: *80 | int\r\nlabels: "a.b/c": ["x", "\\(port)"]\r\n',
  'bad.cue': 'image: string\nport: int & "80"\nready: true\n',
};

const evalIn = (...args: string[]) => keelson(['def', 'eval', ...args], { cwd: tempFolder(FILES) });

it('prints the data of a file', async () => {
  expect(await evalIn('good.cue')).toMatchObject({
    code: 0,
    json: { port: 80, labels: { 'a.b/c': ['x', '80'] } },
  });
});

it('prints one field, even if others fail', async () => {
  expect((await evalIn('good.cue', '-e', 'labels["a.b/c"][1]')).json).toBe('80');
  expect(await evalIn('bad.cue', '-e', 'ready')).toMatchObject({ code: 0, json: true });
});

it('reads standard input only for -, and knows the shared shapes', async () => {
  const stdin = 'import "keelson/shapes"\npolicy: shapes.PullPolicy & "Never"';
  expect((await keelson(['def', 'eval', '-'], { stdin })).json).toEqual({ policy: 'Never' });
  expect(await keelson(['def', 'eval'], { stdin: 'good.cue' })).toMatchObject({ code: 2 });
});

it('suggests a field', async () => {
  expect(await evalIn('good.cue', '-e', 'prot')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean "port"?'),
  });
});

it('gives a result for each file, with every fault', async () => {
  const { code, json } = await evalIn('bad.cue', 'absent.cue', 'good.cue', '--json');
  expect(code).toBe(1);
  expect(json.results).toMatchObject([
    {
      file: 'bad.cue',
      error: { code: 'cue/incomplete', message: 'image: needs a value (string).' },
      problems: [
        { at: { line: 1 } },
        { message: 'port: expected int, but found "80".', at: { line: 2, column: 13 } },
      ],
    },
    { file: 'absent.cue', error: { message: expect.any(String) } },
    { file: 'good.cue', value: { port: 80 } },
  ]);
});
