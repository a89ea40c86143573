import { describe, expect, test } from 'vitest';
import { keelson } from '../support/cli.js';
import { noCluster, TestCluster, uniqueName } from '../support/cluster.js';
import { crd } from '../support/crd.js';
import { tempFolder } from '../support/files.js';

/** Both round to the same JavaScript number. */
const FIRST = '9007199254740993';
const SECOND = '9007199254740992';

const widget = (group: string, id: string) =>
  `apiVersion: ${group}/v1\nkind: Widget\nmetadata: {name: w}\nspec: {id: ${id}}\n`;

describe('an integer above 2^53', () => {
  const manifests = widget('example.com', FIRST);

  test.each([
    ['a manifest', { 'app.yaml': manifests }],
    [
      'an included file',
      {
        'main.cjs': `const { App, Chart, Include } = require('keelson');
          const app = new App();
          new Include(new Chart(app, 'c'), 'in', { url: 'in.yaml' });
          app.synth();`,
        'in.yaml': manifests,
      },
    ],
    [
      'an Application',
      {
        'app.yaml': `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: a}
spec:
  components:
    - name: w
      type: k8s-objects
      properties: {objects: [{apiVersion: example.com/v1, kind: Widget, spec: {id: ${FIRST}}}]}
`,
      },
    ],
  ])('keeps its digits from %s to YAML and JSON', async (_, files) => {
    const args = ['synth', '--stdout', '-f', Object.keys(files)[0]];
    const cwd = tempFolder(files);
    expect((await keelson(args, { cwd })).stdout).toContain(`id: ${FIRST}\n`);
    expect((await keelson([...args, '--json'], { cwd })).stdout).toContain(`"id": ${FIRST}\n`);
  });

  test.skipIf(noCluster())('keeps its digits through up, diff and rollback', async () => {
    const cluster = new TestCluster();
    const namespace = await cluster.freshNamespace();
    const group = `${uniqueName('big')}.example.com`;
    await cluster.applyForTest(crd(group, 'Widget'));
    await cluster.kubectl(['wait', '--for=condition=Established', `crd/widgets.${group}`]);
    const cwd = tempFolder({ 'first.yaml': widget(group, FIRST), 'second.yaml': widget(group, SECOND) });
    const run = (...args: string[]) => cluster.keelson([...args, '--name', 'big', '-n', namespace], { cwd });
    const live = async () =>
      (await cluster.kubectl(['get', `widgets.${group}/w`, '-n', namespace, '-o', 'json'])).stdout;

    expect(await run('up', '-f', 'first.yaml', '--yes')).toMatchObject({ code: 0 });
    expect(await run('diff', '-f', 'first.yaml', '--exit-code')).toMatchObject({ code: 0 });
    const changed = await run('diff', '-f', 'second.yaml', '--exit-code');
    expect(changed).toMatchObject({ code: 3, stdout: expect.stringContaining(FIRST) });
    expect(await run('up', '-f', 'second.yaml', '--yes')).toMatchObject({ code: 0 });
    expect(await live()).toContain(SECOND);
    expect(await run('rollback', '--yes')).toMatchObject({ code: 0 });
    expect(await live()).toContain(FIRST);
  });
});
