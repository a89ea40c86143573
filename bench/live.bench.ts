import pLimit from 'p-limit';
import { connect } from '../src/core/cluster/connect.js';
import { kindsToList } from '../src/core/cluster/list-kinds.js';
import type { KubeObject } from '../src/core/objects/object.js';
import { ControlPlane } from '../test/support/cluster-plane.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, inTurns, timeKeelson, timeProcess } from './measure.js';

const NAMESPACES = 10;
const APPS_EACH = 125;

/** Four objects that refer to one another. */
function app(namespace: string, name: string): KubeObject[] {
  const labels = { app: name };
  const metadata = { name, namespace, labels };
  const envFrom = [{ configMapRef: { name } }, { secretRef: { name } }];
  const template = { metadata: { labels }, spec: { containers: [{ name, image: 'nginx', envFrom }] } };
  return [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { MODE: 'production' } },
    { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { PASSWORD: name } },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { clusterIP: 'None', selector: labels } },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: labels }, template },
    },
  ];
}

const benchmark: Benchmark = async () => {
  // With no controllers, the cluster holds these objects and stays still while it is read.
  const plane = await ControlPlane.start({ controllers: false });
  try {
    const cluster = await connect(plane);
    for (let index = 0; index < NAMESPACES; index++) {
      const name = `team-${index}`;
      await cluster.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
      const objects = Array.from({ length: APPS_EACH }, (_, number) => app(name, `app-${number}`)).flat();
      await pLimit(16).map(objects, (object) => cluster.create(object));
    }
    const kinds = kindsToList(await cluster.discover(), {}).map(({ plural, group }) => `${plural}.${group}`);
    const access = `--kubeconfig=${plane.kubeconfig}`;
    const get = ['get', kinds.join(), '-A', '-o', 'json', access, `--cache-dir=${plane.folder}/cache`];
    const times = await inTurns(
      5,
      () => timeKeelson(['graph', '--live', '--json', access]),
      () => timeProcess(program('kubectl'), get),
    );
    return [
      { name: '`graph --live --json`, 5,000 objects', peer: '`kubectl get -A -o json`', ...times, atMost: 1 },
    ];
  } finally {
    await plane.stop();
  }
};

export default benchmark;
