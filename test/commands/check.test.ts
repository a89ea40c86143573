import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

function web(secret = 'db', ignore?: string) {
  const annotations = ignore === undefined ? {} : { 'keelson.dev/ignore': ignore };
  return `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: ${JSON.stringify(annotations)}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: nginx, envFrom: [{secretRef: {name: ${secret}}}]}]
`;
}
const SECRET = 'apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n';
const MISSING = 'graph/missing-object';

async function check(cwd: string, ...args: string[]) {
  const { code, json, stderr } = await keelson(['check', '--json', ...args], { cwd });
  const found = json.findings?.map((each) => [each.environment, each.severity, each.code].join(' ').trim());
  return { code, found, json, stderr };
}

const project = (checks: string, files = { 'app.yaml': web() }) =>
  tempFolder({ 'keelson.yaml': `version: 1\nsources: app.yaml\nchecks: ${checks}\n`, ...files });

describe('silencing', () => {
  test('an annotation needs a known code and a reason, and must silence something', async () => {
    const lines = `${MISSING}: Made by hand.\ngraph/missing-key: Old.\ngraph/no-match\ngraph/nomatch: Typo.`;
    const { code, found, json } = await check(tempFolder({ 'app.yaml': web('db', lines) }), '-f', 'app.yaml');
    expect(found).toEqual(['warning ignore/unused', 'warning ignore/invalid', 'warning ignore/invalid']);
    expect(json.silenced).toMatchObject([{ code: MISSING, reason: 'Made by hand.' }]);
    expect(code).toBe(0);
  });

  test('keelson.yaml silences by pattern, and an entry is idle only if its check ran', async () => {
    const cwd = project(`{ignore: [
  {code: ${MISSING}, object: "*/Deployment/w*", reason: Made by hand.},
  {code: network/blocked, object: default/Deployment/web, reason: Old.}]}`);
    const { stdout } = await keelson(['check'], { cwd });
    expect(stdout).toMatch(/keelson.yaml:5:\d+: warning: This entry silences nothing/);
    expect(stdout).toContain('1 warning, 1 silenced');
    expect((await keelson(['graph', 'check', '--json'], { cwd })).json.findings).toEqual([]);
  });

  test('a severity can be changed', async () => {
    expect(await check(project(`{severities: {${MISSING}: warning}}`))).toMatchObject({
      code: 0,
      found: [`warning ${MISSING}`],
    });
  });

  test.each([
    ['{severities: {graph/missing-objekt: warning}}', `Did you mean "${MISSING}"?`],
    [`{ignore: [{code: ${MISSING}, object: a/B/c}]}`, '"reason" is missing'],
  ])('the setting %s is refused', async (checks, text) => {
    const { code, stderr } = await keelson(['check'], { cwd: project(checks) });
    expect(stderr).toContain(text);
    expect(stderr).toContain('keelson.yaml:3:');
    expect(code).toBe(2);
  });
});

test('a context source satisfies references, and is neither checked nor rendered', async () => {
  const platform = `${SECRET}---\n${web('gone').replaceAll('web', 'agent')}`;
  const cwd = project('{context: platform}', { 'app.yaml': web(), 'platform/all.yaml': platform });
  expect(await check(cwd)).toMatchObject({ code: 0, found: [], json: { summary: { objects: 1 } } });
  expect((await keelson(['synth', '--stdout'], { cwd })).stdout).not.toContain('agent');
});

describe('a baseline', () => {
  const args = ['-f', 'app.yaml', '--baseline', 'baseline.json'];

  test('accepts the findings that it was written with, also after they move', async () => {
    const cwd = tempFolder({ 'app.yaml': web() });
    expect((await check(cwd, ...args)).code).toBe(1);
    expect(JSON.parse(readFileSync(join(cwd, 'baseline.json'), 'utf8'))).toEqual({
      version: 1,
      findings: [
        { severity: 'error', code: MISSING, holder: 'default/Deployment/web', target: 'default/Secret/db' },
      ],
    });
    writeFileSync(join(cwd, 'app.yaml'), `\n\n${web()}`);
    expect(await check(cwd, ...args)).toMatchObject({ code: 0, found: [] });

    writeFileSync(join(cwd, 'app.yaml'), web('other'));
    expect(await check(cwd, ...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('1 finding that is gone'),
    });
    expect((await check(cwd, ...args, '--update-baseline')).code).toBe(0);
  });

  test.each([
    ['{"version": 2, "findings": []}', 'baseline/version'],
    ['{"findings": [1]}', 'baseline/invalid'],
    ['{"version": "1", "findings": []}', 'baseline/invalid'],
  ])('%s is refused', async (text, code) => {
    const cwd = tempFolder({ 'app.yaml': web(), 'baseline.json': text });
    expect(await check(cwd, ...args)).toMatchObject({ code: 2, json: { error: { code } } });
  });
});

describe('environments', () => {
  const BROKEN = expect.stringMatching(/^broken error /);
  const repository = () =>
    tempFolder({
      'keelson.yaml': `version: 1
environments:
  broken: {sources: [broken]}
  dev: {sources: [app.yaml]}
  prod: {sources: [app.yaml, secret.yaml]}
  staging: {sources: [app.yaml]}
`,
      'app.yaml': web(),
      'secret.yaml': SECRET,
      'broken/kustomization.yaml': 'resources: [gone.yaml]',
    });

  test('each is checked, and one that fails to render hides no other', async () => {
    const cwd = repository();
    expect(await check(cwd)).toMatchObject({
      code: 1,
      found: [BROKEN, `dev error ${MISSING}`, `staging error ${MISSING}`],
    });
    const { stdout } = await keelson(['check'], { cwd });
    expect(stdout).toContain(`${MISSING} (in dev, staging)`);
    expect(stdout).toContain('2 errors (4 environments');
  });

  test('a baseline holds for one of them too, and never accepts a failed render', async () => {
    const cwd = repository();
    const { found } = await check(cwd, '--baseline', 'b.json', '--update-baseline');
    expect(found).toEqual([BROKEN]);
    expect(await check(cwd, '--baseline', 'b.json', '--env', 'dev')).toMatchObject({ code: 0, stderr: '' });
  });
});
