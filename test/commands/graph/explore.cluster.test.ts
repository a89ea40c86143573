import { describe, expect, test } from 'vitest';
import { noCluster, privatePlane, TestCluster, uniqueName } from '../../support/cluster.js';
import { FAULT_ANNOTATION } from '../../support/cluster-kubelet.js';
import { missing } from '../../support/programs.js';
import { KEELSON, Tmux } from '../../support/tmux.js';
import { deployment, object } from '../../ui/explore/fixtures.js';

async function explore(cluster: TestCluster, namespace: string) {
  const tmux = new Tmux({ env: cluster.env });
  tmux.run(`${KEELSON} graph explore --live -n ${namespace}; echo "exit=$?"`);
  await tmux.sees('q quit');
  return tmux;
}

describe.skipIf(noCluster() || missing('tmux'))('graph explore --live', () => {
  test('follows objects and their health as they change', async () => {
    const cluster = new TestCluster();
    const namespace = await cluster.freshNamespace('explore');
    const tmux = await explore(cluster, namespace);
    const web = deployment('web', [{ secretRef: { name: 'db' } }], { namespace });

    await cluster.apply(web);
    await tmux.sees('∅ secret/db');
    await cluster.apply(object('Secret', 'db', { stringData: { password: 'hunter2' } }, { namespace }));
    await tmux.stopsSeeing('∅');
    tmux.press('/', 'kind:deployment', 'Enter');
    await tmux.sees('● healthy');

    Object.assign(web.spec.template.metadata, { annotations: { [FAULT_ANNOTATION]: 'crash' } });
    await cluster.apply(web);
    await tmux.sees('◐ progressing');
    tmux.press('/', 'kind:pod');
    await tmux.sees('■ po/web-');

    tmux.press('C-u', 'kind:secret', 'Enter', 'y');
    await tmux.sees('password: "***"');
    expect(tmux.screen).not.toContain(btoa('hunter2'));
    await cluster.kubectl(['delete', 'secret', 'db', '-n', namespace]);
    await tmux.sees('It no longer exists.');
    tmux.press('q');
    await tmux.sees('exit=0');
  });

  test('picks up a new CRD, shows an outage as stale, and catches up after it', async () => {
    const { plane, cluster } = await privatePlane({ controllers: false });
    const namespace = await cluster.freshNamespace('explore');
    const tmux = await explore(cluster, namespace);
    tmux.press('/', `ns:${namespace}`);

    const group = `${uniqueName('explore')}.example.com`;
    const version = {
      name: 'v1',
      served: true,
      storage: true,
      schema: { openAPIV3Schema: { type: 'object' } },
    };
    const spec = {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [version],
    };
    await cluster.apply({
      ...object('CustomResourceDefinition', `widgets.${group}`, { spec }),
      apiVersion: 'apiextensions.k8s.io/v1',
    });
    await cluster.kubectl(['wait', '--for=condition=Established', `crd/widgets.${group}`]);
    await cluster.apply({ ...object('Widget', 'first', {}, { namespace }), apiVersion: `${group}/v1` });
    await tmux.sees('widget/first');

    await plane.stopApiServer();
    await tmux.sees(/STALE\n ! keelson-test is stale since.*widget\/first/s);
    await plane.startApiServer();
    await cluster.apply(object('ConfigMap', 'after', {}, { namespace }));
    await tmux.sees('cm/after');
    await tmux.stopsSeeing('STALE');
    tmux.press('C-c');
    await tmux.sees('exit=0');
  }, 240_000);
});
