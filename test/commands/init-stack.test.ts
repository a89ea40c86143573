import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { create as createTar } from 'tar';
import { expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { sha256 } from '../../src/core/objects/digest.js';
import { configMap, devfileText, serve } from '../core/devfile/support.js';
import { filesUnder } from '../core/synth/project.js';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const TOKEN = { KEELSON_REGISTRY_TOKEN: 'open-sesame' };
const STACK = `# The stack's own words.
schemaVersion: 2.2.0
metadata:
  name: go
  version: 1.2.0
starterProjects:
  - name: hello
    git: { remotes: { origin: https://git.invalid/hello } }
components:
  - name: settings
    kubernetes: { uri: kubernetes/settings.yaml }
`;

function zipOf(files: Record<string, number>) {
  const zip = new ZipFile();
  for (const [name, mode] of Object.entries(files)) zip.addBuffer(Buffer.from(name), name, { mode });
  zip.end();
  return buffer(zip.outputStream);
}

/** A registry with the routes of devfile/registry-support, which answers only to the token. */
async function privateRegistry(
  starterFiles: Record<string, number> = { 'cmd/main.go': 0o100644, 'run.sh': 0o100755 },
) {
  const cwd = tempFolder({ 'kubernetes/settings.yaml': configMap('settings') });
  const archive = await buffer(createTar({ cwd, gzip: true }, ['kubernetes']));
  const digest = `sha256:${sha256(archive)}`;
  const versions = [{ version: '1.2.0', links: { self: 'devfile-catalog/go:1.2.0' } }];
  const answers = {
    '/devfiles/base': devfileText({ components: [{ name: 'tools', container: { image: 'alpine:3' } }] }),
    '/devfiles/go/1.2.0': STACK,
    '/devfiles/go/1.2.0/starter-projects/hello': await zipOf(starterFiles),
    '/v2index': JSON.stringify([{ name: 'go', versions }]),
    '/v2/devfile-catalog/go/manifests/1.2.0': JSON.stringify({
      layers: [{ mediaType: 'application/x-tar', digest }],
    }),
    [`/v2/devfile-catalog/go/blobs/${digest}`]: archive,
  };
  const guarded = (answer) => (request, response) =>
    request.headers.authorization === 'Bearer open-sesame'
      ? response.end(answer)
      : response.writeHead(401).end();
  return serve(
    Object.fromEntries(Object.entries(answers).map(([route, answer]) => [route, guarded(answer)])),
  );
}

function init(registry: string, starter: string, options) {
  const stack = ['--registry', registry, '--stack', 'go:1.2.0', '--starter-project', starter];
  return keelson(['init', 'devfile', '--name', 'shop', ...stack], options);
}

test("writes a stack's devfile, the files that it names and a starter project", async () => {
  const cwd = tempFolder();
  expect(await init(await privateRegistry(), 'hello', { cwd, env: TOKEN })).toMatchObject({
    code: 0,
    stdout: 'cmd/main.go\nrun.sh\ndevfile.yaml\nkubernetes/settings.yaml\n',
  });
  expect(readFileSync(join(cwd, 'devfile.yaml'), 'utf8')).toBe(STACK.replace('name: go', 'name: shop'));
  expect(['run.sh', 'cmd/main.go'].map((file) => statSync(join(cwd, file)).mode & 0o100)).toEqual([0o100, 0]);
  expect((await keelson(['synth', '--stdout'], { cwd })).stdout).toContain('kind: ConfigMap');
});

test.each([
  ['there is no token', 'hello', {}, undefined, 'Set KEELSON_REGISTRY_TOKEN'],
  ['the starter project is unknown', 'helo', TOKEN, undefined, 'Did you mean "hello"?'],
  [
    'the archive reaches into .git',
    'hello',
    TOKEN,
    { a: 0o100644, '.git/config': 0o100644 },
    '".git/config" would not be',
  ],
  ['the archive has a link', 'hello', TOKEN, { a: 0o100644, link: 0o120777 }, '"link" is not a plain file'],
])('writes nothing if %s', async (_why, starter, env, files, message) => {
  const cwd = tempFolder();
  expect(await init(await privateRegistry(files), starter, { cwd, env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(filesUnder(cwd)).toEqual({});
});

test('a parent is fetched with the token, but only from the first --registry', async () => {
  const registry = await privateRegistry();
  const cwd = tempFolder({ 'devfile.yaml': devfileText({ parent: { id: 'base', registryUrl: registry } }) });
  const merge = (...args: string[]) => keelson(['devfile', 'merge', ...args], { cwd, env: TOKEN });
  expect((await merge('--registry', registry)).stdout).toContain('alpine:3');
  expect((await merge('--registry', await serve({}), '--registry', registry)).stderr).toContain(
    'answered 401',
  );
});
