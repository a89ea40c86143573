import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const GREETING = 'привет 世界';
const CONFIG_MAP = `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  greeting: ${GREETING}
  __proto__: plain
`;

const SAMPLES = {
  'manifest.yaml': CONFIG_MAP,
  'vela.yaml': `name: shop
services:
  web:
    image: nginx:1.27
    env:
      - name: GREETING
        value: ${GREETING}
`,
  'application.yaml': `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: shop
spec:
  components:
    - name: web
      type: webservice
      properties:
        image: nginx:1.27
        labels:
          constructor: plain
        cmd: [echo, ${GREETING}]
`,
  'devfile.yaml': `schemaVersion: 2.2.0
metadata:
  name: shop
components:
  - name: runtime
    container:
      image: node:20
      args: [${GREETING}]
`,
  'keelson.yaml': 'version: 1\nname: shop\nsources:\n  - настройки.yaml\n',
};

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

const SAME_MEANING = {
  'a byte order mark and CRLF': (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'UTF-16 LE': utf16,
  'UTF-16 BE': (text: string) => utf16(text).swap16(),
  'comments and empty documents': (text: string) => `# top\n---\n---\n${text}---\n# end\n...`,
  'JSON with tabs': (text: string) => JSON.stringify(parse(text), null, '\t'),
};

const REFUSED = {
  'indented with a tab': (text: string) => text.replace(/^ {2}/m, '\t'),
  'appears twice': (text: string) => `${text}kind: A\nkind: B\n`,
  'not UTF-8': (text: string) => Buffer.concat([Buffer.from('# caf\xe9\n', 'latin1'), Buffer.from(text)]),
};

describe.each(Object.entries(SAMPLES))('%s', (name, text) => {
  function synth(saved: string | Buffer) {
    const cwd = tempFolder({ [name]: saved, 'настройки.yaml': CONFIG_MAP });
    return keelson(['synth', '--stdout', '-f', name], { cwd });
  }

  test('means the same however it was saved', async () => {
    const clean = await synth(text);
    expect(clean.stdout).toContain(GREETING);
    for (const [form, save] of Object.entries(SAME_MEANING)) {
      expect(await synth(save(text)), form).toEqual(clean);
    }
  });

  test('is refused with its cause where it is ambiguous', async () => {
    for (const [cause, save] of Object.entries(REFUSED)) {
      const { code, stderr } = await synth(save(text));
      expect(code, cause).toBe(2);
      expect(stderr).toMatch(new RegExp(`^${name}.*${cause}`));
    }
  });
});

test('__proto__ is a key like any other', async () => {
  const file = join(tempFolder({ 'a.yaml': CONFIG_MAP }), 'a.yaml');
  const { json } = await keelson(['synth', '-f', file, '--json']);
  expect(Object.entries(json.objects[0].data)).toContainEqual(['__proto__', 'plain']);
});
