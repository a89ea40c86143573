import { expect, test } from 'vitest';
import { render } from '../../../src/core/sources/render.js';
import { tempFolder } from '../../support/files.js';
import { configMap, container, devfileText, exec } from '../devfile/support.js';

test('in a scanned folder, a parent and an inlined manifest are no sources of their own', async () => {
  const cwd = tempFolder({
    'base/devfile.yaml': devfileText({ commands: [exec('run', 'app')] }),
    'devfile.yaml': devfileText({
      metadata: { name: 'web' },
      parent: { uri: 'base' },
      variables: { name: 'inlined' },
      components: [container('app'), { name: 'k', kubernetes: { uri: 'k8s/{{name}}.yaml' } }],
    }),
    'k8s/inlined.yaml': configMap('{{name}}'),
    'k8s/other.yaml': configMap('other'),
  });
  const { objects, apps } = await render({ cwd, files: ['.'] });
  expect(objects.map(({ object }) => object.metadata.name).sort()).toEqual(['inlined', 'other', 'web']);
  expect(apps).toEqual([{ name: 'web' }]);
});

test("devfiles that are each other's parents are reported, not passed over", async () => {
  const cwd = tempFolder({
    'a.yaml': devfileText({ parent: { uri: 'b.yaml' } }),
    'b.yaml': devfileText({ parent: { uri: 'a.yaml' } }),
  });
  await expect(render({ cwd, files: ['.'] })).rejects.toThrow('The imports form a cycle');
});
