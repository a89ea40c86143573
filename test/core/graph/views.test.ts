import { describe, expect, test } from 'vitest';
import { toDot } from '../../../src/core/graph/formats/dot.js';
import { toMermaid } from '../../../src/core/graph/formats/mermaid.js';
import { pictureOfListing, pictureOfView } from '../../../src/core/graph/formats/picture.js';
import { toSvg } from '../../../src/core/graph/formats/svg.js';
import { parseSelector } from '../../../src/core/graph/labels.js';
import { unrelatedTo } from '../../../src/core/graph/views/filter.js';
import {
  clusterView,
  namespaceView,
  resourceView,
  workloadView,
} from '../../../src/core/graph/views/levels.js';
import { listGraph } from '../../../src/core/graph/views/listing.js';
import type { View } from '../../../src/core/graph/views/view.js';
import type { KubeObject } from '../../../src/core/objects/object.js';
import {
  deployment,
  graphOf,
  liveGraphOf,
  make,
  ownedBy,
  reads,
  service,
  short,
  template,
} from './fixtures.js';

const spec = reads('secret', 'gone', 'k');
const web = deployment('web', spec);
const replicas = make('ReplicaSet.apps', 'web-1', {
  metadata: ownedBy(web),
  spec: { template: template(spec) },
});
const graph = graphOf([
  web,
  replicas,
  make('Pod', 'web-1-a', { ...template(spec), metadata: { labels: { app: 'web' }, ...ownedBy(replicas) } }),
  service('web', { app: 'web' }),
  make('HTTPRoute.gateway.networking.k8s.io', 'edge/r', {
    spec: { rules: [{ backendRefs: [{ name: 'web', namespace: 'default' }] }] },
  }),
]);
const edgesIn = ({ edges }: View) => edges.map(({ from, to, count }) => short(`${from} ${to} ${count}`));

test('the cluster view counts the edges between namespaces', () => {
  const view = clusterView(graph);
  expect(view.nodes).toMatchObject([
    { id: 'default', children_count: 4, children_summary: { Deployment: 1, Pod: 1 }, edge_count_in: 1 },
    { id: 'edge', edge_count_out: 1 },
  ]);
  expect(edgesIn(view)).toEqual(['edge default 1']);
});

test('the namespace view folds Pods and ReplicaSets into their workload', () => {
  const view = namespaceView(graph, { namespaces: ['default'] });
  expect(view.nodes).toMatchObject([
    { label: 'Deployment/web', children_count: 2 },
    { label: 'Service/web' },
  ]);
  expect(edgesIn(view)).toEqual(['Deployment/web Deployment/web 2', 'Service/web Deployment/web 3']);
});

test('the workload view tells a missing target from one that the cluster provides', () => {
  const { nodes } = workloadView(graph, 'default/Deployment/web');
  expect(nodes.map(({ id, label }) => short(label ?? id))).toEqual([
    'Deployment/web',
    'Pod/web-1-a',
    'ReplicaSet/web-1',
    '(missing) Secret/gone',
    '(expected) ServiceAccount/default',
  ]);
});

test('the resource view stops at 30 neighbours', () => {
  const crowd = graphOf(Array.from({ length: 31 }, (_, index) => deployment(`d${index}`, spec)));
  const view = resourceView(crowd, 'default/Secret/gone');
  expect([view.nodes.length, view.truncated, view.mermaid]).toEqual([31, true, undefined]);
  expect(resourceView(graph, 'default/Service/web').mermaid).toMatch(/^flowchart TD\n/);
});

test.each([
  ['app=web', 1],
  ['app in (web, api),!tier', 1],
  ['app!=web', 4],
])('the label filter %s', (text, count) => {
  expect(listGraph(graph, { labels: parseSelector(text) }).resources).toHaveLength(count);
});

test("of a cluster's own objects, a namespace's bindings and their roles are related to it", () => {
  const granted = (name: string) => {
    const binding = {
      roleRef: { kind: 'ClusterRole', name },
      subjects: [{ kind: 'ServiceAccount', namespace: name, name: 'a' }],
    };
    return ['ClusterRole', 'ClusterRoleBinding'].map((kind) =>
      make(`${kind}.rbac.authorization.k8s.io`, name, binding),
    );
  };
  const live = liveGraphOf([...granted('shop'), ...granted('other')]);
  expect([...unrelatedTo(live, 'shop')]).toEqual(['/ClusterRole/other', '/ClusterRoleBinding/other']);
});

describe('pictures', () => {
  const pictureOf = (objects: KubeObject[]) => {
    const whole = graphOf(objects);
    return pictureOfListing(whole, listGraph(whole));
  };

  test('keep markup in names as text', async () => {
    const picture = pictureOf([deployment('web', reads('secret', '"]; <script>&amp;\\N\n%%{x}\\', 'k'))]);
    const svg = await toSvg(picture);
    expect(svg).toContain('&lt;script&gt;&amp;amp;\\N');
    expect(svg).not.toContain('<script');
    expect(toMermaid(picture)).not.toMatch(/<|%%|"\];/);
    expect(
      toDot(picture)
        .split('\n')
        .filter((line) => line.includes(' -> ')),
    ).toHaveLength(1);
  });

  test.each(['x', '&', 'a-', '\uFFFF'])('are drawn for an endless name of %j', async (piece) => {
    const svg = await toSvg(pictureOf([deployment('web', reads('secret', piece.repeat(70_000), 'k'))]));
    expect(svg).toContain('(missing)');
    expect(svg).not.toContain('\uFFFF');
  });

  test('of a workload do not repeat its edges for each Pod', () => {
    const { edges } = pictureOfView(graph, workloadView(graph, 'default/Deployment/web'));
    expect(edges.filter(({ to }) => to === 'default/Secret/gone')).toMatchObject([
      { from: 'default/Deployment/web' },
    ]);
  });

  test('stack objects that are alike', async () => {
    const svg = await toSvg(
      pictureOf(Array.from({ length: 6 }, (_, index) => make('ConfigMap', `c${index}`))),
    );
    expect(svg.match(/class="node"/g)).toHaveLength(1);
    expect(svg).toContain('>c5<');
  });

  test('refuse a graph too large to draw', async () => {
    const picture = pictureOf(Array.from({ length: 1001 }, (_, index) => make('ConfigMap', `c${index}`)));
    await expect(toSvg(picture)).rejects.toMatchObject({ code: 'graph/too-large' });
  });
});
