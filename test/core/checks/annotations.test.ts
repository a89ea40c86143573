import { expect, test } from 'vitest';
import { toGithubAnnotations, toSarif } from '../../../src/core/checks/annotations.js';
import { Graph } from '../../../src/core/graph/store/graph.js';
import { layOver } from '../../../src/core/graph/store/overlay.js';
import { readManifests } from '../../../src/core/objects/manifests.js';
import { checkReferences, deployment, reads } from '../graph/fixtures.js';

async function findingsOf(file: string, secret: string, heading = '') {
  const graph = new Graph();
  const text = `---\n${heading}${JSON.stringify(deployment('web', reads('secret', secret, 'k')))}`;
  layOver(graph, readManifests(text, file));
  return (await checkReferences(graph)).findings;
}

async function runOf(...args: Parameters<typeof findingsOf>) {
  return JSON.parse(JSON.stringify(toSarif(await findingsOf(...args), '1.0.0'))).runs[0];
}

test('piped Helm output points at its template', async () => {
  const heading = '# Source: shop/templates/web.yaml\n';
  expect((await runOf('<stdin>', 's', heading)).results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'shop/templates/web.yaml' },
    region: { startLine: 1 },
  });
  expect(toGithubAnnotations(await findingsOf('<stdin>', 's', heading))).toMatch(
    /^::error file=shop\/templates\/web.yaml,title=/,
  );
});

test('a SARIF result always has a file, and a rule with help', async () => {
  const { results, tool } = await runOf('<stdin>', 's');
  expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('default/Deployment/web');
  expect(tool.driver.rules).toContainEqual(
    expect.objectContaining({ id: results[0].ruleId, help: expect.anything() }),
  );
});

test('a name is neither a placeholder nor a link in SARIF', async () => {
  expect((await runOf('a.yaml', '{0}[x](y)')).results[0].message.text).toContain('"{{0}}[x] (y)"');
});

test('a name or a path cannot end a workflow command', async () => {
  const text = toGithubAnnotations(await findingsOf('a,b::c.yaml', '100%\r\n::add-mask::x'));
  expect(text).toMatch(/^::error file=a%2Cb%3A%3Ac.yaml,line=2,[^\r\n]*"100%25%0D%0A::add-mask::x"[^\r\n]*$/);
});
