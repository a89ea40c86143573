import { describe, expect, test } from 'vitest';
import { deployment, make } from '../core/graph/fixtures.js';
import { soon, useBrowser } from '../support/browser.js';
import { kubeconfigFile, noCluster, privatePlane, READ_VERBS, TestCluster } from '../support/cluster.js';
import { tempFolder } from '../support/files.js';
import { missing } from '../support/programs.js';
import { serveCli } from '../support/serve.js';
import { PASSWORD, PASSWORD_ANYHOW, within } from './fixtures.js';

describe.skipIf(noCluster() || missing('chromium'))('the page of graph serve --live', () => {
  const open = useBrowser();

  test('follows two API servers at once, and goes on with one while the other is away', async () => {
    const east = new TestCluster();
    const { plane, cluster: west } = await privatePlane({ controllers: false });
    const namespace = await east.freshNamespace();
    const add = (cluster: TestCluster, name: string) =>
      cluster.apply(...within(namespace, make('ConfigMap', name)));
    await west.apply(make('Namespace', namespace));
    await Promise.all([add(east, 'in-east'), add(west, 'in-west')]);
    const kubeconfig = kubeconfigFile(
      { ...east.fields, context: 'east' },
      { ...west.fields, context: 'west' },
    );
    const flags = ['--kubeconfig', kubeconfig, '--context', 'east', '--context', 'west', '-n', namespace];
    const { url } = await serveCli(flags, { cwd: tempFolder() });
    const tab = await open(`${url}/#/?cluster=east&namespace=${namespace}`);
    await soon(() => tab.boxes()).toContain('ConfigMap in-east');
    expect(await tab.boxes()).not.toContain('ConfigMap in-west');

    await plane.stopApiServer();
    await soon(() => tab.texts('#connection')).toEqual([expect.stringMatching(/^Stale since/)]);
    expect(await tab.list('Notices')).toContainEqual(expect.stringContaining('Nothing heard from west'));
    await add(east, 'meanwhile');
    await soon(() => tab.boxes()).toContain('ConfigMap meanwhile');

    await plane.startApiServer();
    await add(west, 'after');
    await tab.page.getByLabel('Cluster', { exact: true }).selectOption('west');
    await soon(() => tab.boxes()).toEqual(['ConfigMap after', 'ConfigMap in-west']);
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
  }, 600_000);

  test('switches between clusters, and follows objects and their health', async () => {
    const admin = new TestCluster();
    const namespace = await admin.freshNamespace();
    // One API server plays both. West may read only ConfigMaps, so that the two differ.
    const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: READ_VERBS }];
    const west = await admin.account({ namespace, rules });
    const kubeconfig = kubeconfigFile(
      { ...admin.fields, context: 'east' },
      { ...west.fields, context: 'west' },
    );
    const flags = ['--kubeconfig', kubeconfig, '--context', 'east', '--context', 'west', '-n', namespace];
    const { url, get } = await serveCli(flags, { cwd: tempFolder() });
    const tab = await open(url);
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
    expect(await tab.crumbs()).toEqual(['All namespaces', namespace]);

    const crashing = deployment('api', { containers: [{ name: 'api', image: 'crash' }] });
    await admin.apply(
      ...within(
        namespace,
        { ...crashing, spec: { ...crashing.spec, selector: { matchLabels: { app: 'web' } } } },
        make('ConfigMap', 'settings'),
        make('Secret', 'login', { stringData: { password: PASSWORD } }),
      ),
    );
    await soon(() => tab.boxes()).toEqual(
      expect.arrayContaining(['✕ Deployment · progressing api', 'Secret login']),
    );
    await tab.follow(/Pod · failed/);
    await soon(() => tab.texts('dd')).toContainEqual(expect.stringContaining('CrashLoopBackOff'));
    expect((await get('/page.json')).text).not.toMatch(PASSWORD_ANYHOW);

    await tab.page.getByLabel('Cluster', { exact: true }).selectOption('west');
    expect(await tab.crumbs()).toEqual(['All namespaces', namespace]);
    await soon(() => tab.boxes()).toContain('ConfigMap settings');
    expect(await tab.boxes()).not.toContain('Secret login');
    await admin.kubectl(['delete', 'configmap', 'settings', '-n', namespace]);
    await soon(() => tab.boxes()).not.toContain('ConfigMap settings');
  });
});
