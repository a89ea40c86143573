import { describe, expect, test } from 'vitest';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { configMap, within } from '../core/release/support.js';
import { noCluster } from '../support/cluster.js';
import { writeFiles } from '../support/files.js';
import { project } from './project.js';

describe.skipIf(noCluster())('namespaces', () => {
  test('-n refuses a manifest that names another, and keelson.yaml lets an app span both', async () => {
    const { keelson, cluster, cwd, namespace } = await project({});
    const other = await cluster.freshNamespace('other');
    writeFiles(cwd, {
      'keelson.yaml': `name: shop\nnamespace: ${namespace}\nsources: [app.yaml]\n`,
      'app.yaml': writeYamlStream([within(other, configMap('far')), within(namespace, configMap('near'))]),
    });
    const refused = await keelson('up --yes --json');
    expect([refused.code, refused.json.error]).toMatchObject([
      2,
      { code: 'up/other-namespace', message: expect.stringContaining(`ConfigMap/far into "${other}"`) },
    ]);
    expect((await keelson('list')).stdout).toContain('There are no apps');

    expect((await cluster.keelson(['up', '--yes'], { cwd })).code).toBe(0);
    const listed = { name: 'shop', namespace, revision: 1, status: 'succeeded', objects: 2 };
    expect((await keelson('list --json')).json.apps).toMatchObject([listed]);
    const everywhere = await cluster.keelson(['list', '-A']);
    expect(everywhere.stdout).toMatch(new RegExp(`${namespace} +shop +1 +succeeded +2 `));
  });
});
