import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, run } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';
import { installKeelson, typeErrors } from './project.js';

test('import and require share one library, which loads nothing but constructs', async () => {
  const cwd = tempFolder({
    'main.mjs': `import { createRequire } from 'node:module';
      import { App, Lazy } from 'keelson';
      import { KubeService } from 'keelson/k8s';
      const require = createRequire(import.meta.url);
      const same = require('keelson').Lazy === Lazy && require('keelson/k8s').KubeService === KubeService;
      const loaded = Object.keys(require.cache).filter((file) => !file.includes('/constructs/'));
      console.log(JSON.stringify({ same, loaded: [...new Set(loaded.map((file) => file.split('/').at(-2)))] }));`,
  });
  installKeelson(cwd);
  const { json } = await run(process.execPath, ['main.mjs'], { cwd });
  expect(json).toEqual({ same: true, loaded: ['library'] });
});

test('import finds the same names in the library as require', async () => {
  const cwd = tempFolder({
    'main.mjs': `import * as imported from 'keelson';
      const names = Object.keys(imported).filter((name) => !['default', '__esModule', 'module.exports'].includes(name));
      console.log(JSON.stringify({ names, required: Object.keys(imported.default).sort() }));`,
  });
  installKeelson(cwd);
  const { names, required } = (await run(process.execPath, ['main.mjs'], { cwd })).json;
  expect(names).toContain('App');
  expect(names).toEqual(required);
});

test('the declarations of every export resolve with only the runtime dependencies', async () => {
  const starter = readFileSync(join(ROOT, 'templates/init/constructs/main.ts'), 'utf8');
  const others = readdirSync(join(ROOT, 'src/api')).map((file) => file.replace('.ts', ''));
  const cwd = tempFolder({
    'starter.mts': starter,
    'starter.cts': starter,
    'others.mts': others.map((name) => `export * as ${name} from 'keelson/${name}';`).join('\n'),
    'wrong.mts': starter.replace('replicas: 2', "replicas: 'two'"),
  });
  installKeelson(cwd);
  const errors = await typeErrors(cwd, ['starter.mts', 'starter.cts', 'others.mts', 'wrong.mts']);
  expect(errors.trim().split('\n')).toEqual([
    expect.stringMatching(/^wrong\.mts.*'string' is not assignable to type 'number'/),
  ]);
});
