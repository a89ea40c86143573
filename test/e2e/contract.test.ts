import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stubServer } from '../core/cluster/stub-server.js';
import { keelson, ROOT } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const { commands } = JSON.parse(readFileSync(join(ROOT, 'oclif.manifest.json'), 'utf8'));
const SHOP = join(ROOT, 'examples/shop');

test('a flag that commands share has one short form, and a short form has one meaning', () => {
  const flags = Object.values(commands).flatMap((command) => Object.values(command.flags));
  const forms = [...new Set(flags.map(({ name, char = '' }) => `${name} ${char}`))].map((form) =>
    form.split(' '),
  );
  const repeated = (words: string[]) => words.filter((word, at) => word && words.indexOf(word) !== at);
  expect(repeated(forms.map(([name]) => name))).toEqual([]);
  expect(repeated(forms.map(([, char]) => char))).toEqual([]);
});

const readingSources = Object.values(commands).filter(({ flags }) => flags.file && flags.json);

test.each(readingSources)('$id refuses a faulty source as JSON, with its place', async ({ id, args }) => {
  const cwd = tempFolder({ 'a.yaml': 'a: [' });
  const { kubeconfig } = await stubServer((_request, response) => response.writeHead(404).end());
  const line = [...id.split(':'), ...(args.id ? ['cm/a'] : []), '-f', 'a.yaml', '--json'];
  const { code, json, stderr } = await keelson(line, { cwd, env: { KUBECONFIG: kubeconfig } });
  expect([code, stderr]).toEqual([2, '']);
  expect(json.error).toMatchObject({ code: 'yaml/syntax', at: { file: 'a.yaml' }, next: expect.any(String) });
});

test.each(['manifests', 'vela.yaml', 'main.ts', 'dev/devfile.yaml', '../../test/e2e/fixtures/workflow.yaml'])(
  'with no cluster, synth, up --dry-run and graph agree on the objects of %s',
  async (source) => {
    async function namesFrom(command: string, field: string) {
      const { code, json } = await keelson([...command.split(' '), '-f', source, '--json'], { cwd: SHOP });
      expect(code).toBe(0);
      return json[field].map(({ kind, name, metadata }) => `${kind}/${name ?? metadata.name}`).sort();
    }
    const synthesized = await namesFrom('synth', 'objects');
    expect(synthesized).not.toEqual([]);
    expect(await namesFrom('up --dry-run', 'objects')).toEqual(synthesized);
    expect(await namesFrom('graph', 'resources')).toEqual(synthesized);
  },
);
