import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run } from '../../support/cli.js';

/** A CommonJS app with a chart `web`. `body` starts on line 4. */
export function script(body: string, appProps = '') {
  return `const { ApiObject, App, Chart, Include, JsonPatch } = require('cdk8s');
const app = new App(${appProps}), chart = new Chart(app, 'web');
const add = (scope, name, more) => new ApiObject(scope, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, ...more });
${body}
app.synth();
`;
}

/** Every file under a folder, with its text. */
export function filesUnder(...path: string[]) {
  const folder = join(...path);
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

export function linkPackages(folder: string, ...names: string[]) {
  for (const name of names) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(join(ROOT, 'node_modules', name)), link);
  }
}

/** Copied, not linked, so that the package cannot reach our dev dependencies. */
export function installKeelson(folder: string) {
  for (const part of ['package.json', 'lib/library', 'lib/types']) {
    cpSync(join(ROOT, part), join(folder, 'node_modules/keelson', part), { recursive: true });
  }
  linkPackages(folder, 'constructs', '@types/node');
}

/** The compiler's complaints about these files, our declarations included. */
export async function typeErrors(folder: string, files: string[], ...options: string[]) {
  const strict = ['--noEmit', '--strict', '--noImplicitOverride', '--module', 'node16', '--types', 'node'];
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { stdout, stderr } = await run(process.execPath, [tsc, ...strict, ...options, ...files], {
    cwd: folder,
  });
  return stdout + stderr;
}
