import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connectReader } from '../../src/core/cluster/connect.js';
import { readDocuments } from '../../src/core/objects/yaml/read.js';
import { synthesize } from '../../src/core/sources/synthesize.js';
import { asStream } from '../../src/core/synth/output/write.js';
import { reply, stubServer } from '../core/cluster/stub-server.js';
import { ROOT } from '../support/cli.js';
import { graphOutputs, outputOf } from '../support/every-output.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { mutationsOf } from '../support/mutations.js';

const MANIFESTS = join(ROOT, 'test/server/objects.yaml');

/** A raw control character, a line that a user's text began, or what JavaScript makes of the wrong type. */
const GARBLED = /\p{Cc}|^::error::"|\[object Object\]|\[native code\]/u;
const SECRET = /hunter2|aHVudGVyMg/;

const documentsOf = (file: string) =>
  readDocuments(readFileSync(file, 'utf8'), file).map(({ value }) => value);

/** Without these, a secret would be an ordinary value. */
const marksIn = (documents) => JSON.stringify(documents).match(/"kind":"Secret"|last-applied/g)?.length;

/** Gives `outputsIn` a folder with each mutation under `name`, and checks all that it prints. */
async function withMutations(documents, name: string, outputsIn) {
  const cwd = tempFolder();
  const mutations = mutationsOf(documents).filter((mutated) => marksIn(mutated) === marksIn(documents));
  const property = fc.asyncProperty(mutations, async (mutated) => {
    writeFiles(cwd, { [name]: mutated.map((each) => JSON.stringify(each)).join('\n---\n') });
    const lines = (await outputOf(() => outputsIn(cwd))).join('\n').split('\n');
    expect(lines.find((line) => GARBLED.test(line) || SECRET.test(line))).toBeUndefined();
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
  await fc.assert(property, {
    seed: 1,
    numRuns: 150,
    endOnFailure: true,
  });
}

test.each([
  'test/server/objects.yaml',
  'test/e2e/fixtures/workflow.yaml',
  'examples/shop/vela.yaml',
  'templates/init/devfile/devfile.yaml',
])('no mutation of %s crashes, garbles an output or shows a Secret', async (file) => {
  await withMutations(documentsOf(join(ROOT, file)), 'source.yaml', async (cwd) => {
    const sources = { cwd, files: ['source.yaml'] };
    asStream(await synthesize(sources));
    return graphOutputs({ sources });
  });
});

test('nor one of a rules file', async () => {
  const rules = documentsOf(join(ROOT, 'templates/references/2-kubernetes.yaml'));
  await withMutations(rules, 'rules.yaml', (cwd) => {
    return graphOutputs({ sources: { cwd, files: [MANIFESTS] }, rules: ['rules.yaml'] });
  });
});

test('nor one of keelson.yaml', async () => {
  const settings = { version: 1, name: 'shop', namespace: 'shop', external: ['cm/absent'] };
  const project = { ...settings, sources: ['app.yaml'], definitions: ['none.yaml'], rules: ['rules.yaml'] };
  await withMutations([project], 'project/keelson.yaml', (folder) => {
    const cwd = join(folder, 'project');
    writeFiles(cwd, { 'app.yaml': readFileSync(MANIFESTS), 'none.yaml': '', 'rules.yaml': 'version: 1' });
    return graphOutputs({ sources: { cwd } });
  });
});

test('nor one of a kubeconfig', async () => {
  const user = { token: 'hunter2', as: 'dev', 'as-groups': ['team'], 'as-user-extra': { scope: ['view'] } };
  const { kubeconfig } = await stubServer((_request, response) => reply(response, 200, 'fine'), user);
  await withMutations(documentsOf(kubeconfig), 'config', async (cwd) => {
    return (await connectReader({ kubeconfig: join(cwd, 'config') })).document('/');
  });
});
