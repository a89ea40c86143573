import { describe, expect, test } from 'vitest';
import { render } from '../../../src/core/sources/render.js';
import { startFor } from '../../../src/core/synth/run/start.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { script } from './project.js';

const COMMAND = 'npx ts-node main.ts';
const tsconfig = (compilerOptions, more = {}) => ({
  'tsconfig.json': JSON.stringify({ compilerOptions: { target: 'ES2017', ...compilerOptions }, ...more }),
});

/** `source` defines `data`. */
function load(source: string, files = {}) {
  const main = `${source}\n${script("add(chart, 'a', { data });")}`;
  const cwd = tempFolder({ 'cdk8s.yaml': `app: ${COMMAND}`, ...tsconfig({}), ...files, 'main.ts': main });
  return render({ cwd, files: ['cdk8s.yaml'] });
}

describe('the fast path gives what ts-node 10 gives', () => {
  const FIELD = `class Base { constructor() { Object.assign(this, { key: 'set' }); } }
    class Derived extends Base { key!: string; }
    export const data = { ...new Derived() };`;
  const VALUES = { 'values.json': '{"key": "set"}' };
  const ENVIRONMENT = { 'env.ts': 'export const key = process.env.KEY;' };

  test.each([
    ['a JSON file imported whole', "import * as data from './values.json';", VALUES],
    [
      'a default import, with esModuleInterop',
      "import data from './values.json';",
      { ...VALUES, ...tsconfig({ esModuleInterop: true }) },
    ],
    [
      'a default import, with a module setting that implies it',
      "import data from './values.json';",
      { ...VALUES, ...tsconfig({ module: 'Node16' }) },
    ],
    [
      'a function imported whole',
      "import * as make from './make'; const data = make();",
      { 'make.js': "module.exports = () => ({ key: 'set' });" },
    ],
    [
      'a statement before an import',
      `import * as fs from 'fs';
       if (fs) {
         process.env.KEY = \`set\`;
       }
       import { key } from './env';
       const data = { key };`,
      ENVIRONMENT,
    ],
    [
      'a statement before a last re-export',
      "import { key } from './all'; const data = { key };",
      { ...ENVIRONMENT, 'all.ts': "process.env.KEY = 'set'; export * from './env';" },
    ],
    [
      'text that looks like an import',
      "import { text } from './text'; const data = { key: text === '\\nvar a = require(\"a\");\\n\\n' && 'set' };",
      { 'text.ts': 'export const text = `\nvar a = require("a");\n\n`;\nconsole.assert(text);' },
    ],
    [
      'a declared field, in a file that tsconfig.json does not include',
      "import { data } from './lib/field';",
      { 'lib/field.ts': FIELD, ...tsconfig({}, { include: ['src'] }) },
    ],
    [
      'a decorator, allowed by a base tsconfig.json with comments',
      `const mark = (target, name) => { target.constructor[name] = 'set'; };
       class Marked { @mark key() {} }
       const data = { ...Marked };`,
      {
        'tsconfig.json': '\uFEFF{"extends": "@acme/base", /* none */ "include": ["**/*.ts",],} // end',
        'node_modules/@acme/base/tsconfig.json': '{"extends": "./strict"}',
        'node_modules/@acme/base/strict.json': '{"compilerOptions": {"experimentalDecorators": true}}',
      },
    ],
    [
      'an alias in paths',
      "import { data } from '@lib/field';",
      { 'lib/field.ts': FIELD, ...tsconfig({ paths: { '@lib/*': ['./lib/*'] } }, { include: ['*.ts'] }) },
    ],
  ])('for %s', async (_name, source, files) => {
    const { objects } = await load(source, files);
    expect(objects[0].object.data).toEqual({ key: 'set' });
  });
});

test('lines stay true around an import that follows a statement', async () => {
  const source = "process.env.KEY = 'set';\nimport * as data from './values.json';";
  const { objects } = await load(source, { 'values.json': '{}' });
  expect(objects[0].origin).toMatchObject({ file: 'main.ts', line: 5 });
  await expect(load(`${source}\nthrow new Error(data.text);`, { 'values.json': '{}' })).rejects.toMatchObject(
    {
      at: { file: 'main.ts', line: 3, column: 7 },
    },
  );
});

test('the cache gives the same lines again, and nothing stale after a file or a compiler option has changed', async () => {
  const mainWith = (
    value: string,
  ) => `class Base { constructor() { Object.assign(this, { key: '${value}' }); } }
    class Derived extends Base { key!: string; }
    ${script("add(chart, 'a', { data: { key: String(new Derived().key) } });")}`;
  const cwd = tempFolder({ 'cdk8s.yaml': `app: ${COMMAND}`, ...tsconfig({}), 'main.ts': mainWith('one') });
  const rendered = async () => {
    const [{ object, origin }] = (await render({ cwd, files: ['cdk8s.yaml'] })).objects;
    return { data: object.data, origin };
  };
  const first = await rendered();
  expect(first.data).toEqual({ key: 'one' });
  expect(await rendered()).toEqual(first);
  writeFiles(cwd, { 'main.ts': mainWith('two') });
  expect((await rendered()).data).toEqual({ key: 'two' });
  writeFiles(cwd, tsconfig({ useDefineForClassFields: true }));
  expect((await rendered()).data).toEqual({ key: 'undefined' });
});

test.each(['import.meta.url', 'await 1'])(
  '%s in a CommonJS project is refused, with the remedy',
  async (code) => {
    await expect(load(`const data = { key: ${code} };`)).rejects.toMatchObject({
      at: { file: 'main.ts', line: 1 },
      next: expect.stringContaining('"type": "module"'),
    });
  },
);

test.each([
  ['emitDecoratorMetadata', tsconfig({ emitDecoratorMetadata: true })],
  ['settings for ts-node', tsconfig({}, { 'ts-node': { require: ['dotenv/config'] } })],
  ['a base that cannot be found', tsconfig({}, { extends: './absent' })],
])('ts-node itself runs a project with %s', (_name, files) => {
  expect(startFor(COMMAND, tempFolder(files))).toEqual({ command: COMMAND });
});
