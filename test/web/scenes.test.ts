import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { impactOf, MAX_DEPTH } from '../../src/core/graph/analyses/impact.js';
import type { Graph } from '../../src/core/graph/store/graph.js';
import { openGraph } from '../../src/core/inspect/open.js';
import { pageDataOf } from '../../src/core/inspect/page-data.js';
import { BOX_HEIGHT } from '../../src/web/canvas/islands.js';
import { layOut } from '../../src/web/canvas/layout.js';
import { blastOf } from '../../src/web/state/blast.js';
import { Model } from '../../src/web/state/model.js';
import { View } from '../../src/web/state/view.js';
import { graphOf, make } from '../core/graph/fixtures.js';
import { ROOT } from '../support/cli.js';
import { mounting, SHOP, within } from './fixtures.js';
import { TRAFFIC } from './traffic-fixture.js';

function modelOf(graph: Graph) {
  return new Model(pageDataOf(graph, { findings: [], clusters: [], notices: [] }));
}

function viewOf(objects, selected?: string) {
  return new View(modelOf(graphOf(within('shop', ...objects))), { namespace: 'shop', selected });
}

function numbered(prefix: string, length: number) {
  return Array.from({ length }, (_, index) => `${prefix}-${index}`);
}

test("the page's blast radius is that of graph impact, from every object", async () => {
  const example = await openGraph({ sources: { cwd: join(ROOT, 'examples/shop'), files: ['manifests'] } });
  const links = numbered('link', 8);
  const chain = links.map((name, index) => {
    const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: links[index + 1] ?? links[0] }];
    return make('ConfigMap', name, { metadata: { ownerReferences } });
  });
  const containers = [
    make('Namespace', 'shop'),
    make('CustomResourceDefinition.apiextensions.k8s.io', 'certificates.cert-manager.io', {
      spec: { group: 'cert-manager.io', scope: 'Namespaced', names: { kind: 'Certificate' } },
    }),
    ...within('shop', make('Certificate.cert-manager.io', 'tls', { spec: { secretName: 'login' } })),
  ];
  for (const graph of [example.graph, graphOf(TRAFFIC), graphOf([...SHOP, ...chain, ...containers])]) {
    const model = modelOf(graph);
    for (const start of model.objects) {
      const hits = Array.from(blastOf(model, start), ([{ id }, { depth }]) => `${id} ${depth}`);
      const affected = impactOf(graph, start.id, { depth: MAX_DEPTH }).map(
        ({ id, depth }) => `${id} ${depth}`,
      );
      expect(hits.slice(1).sort(), start.id).toEqual(affected.sort());
    }
  }
});

test('objects that are alike share a box', () => {
  const names = numbered('dashboard', 12);
  const { scene } = viewOf([mounting('grafana', ...names), ...names.map((name) => make('ConfigMap', name))]);
  expect(scene.boxes.map(({ caption, title }) => `${caption} ${title}`)).toEqual([
    'ConfigMap × 12 dashboard-*',
    'Deployment grafana',
  ]);
});

test('a box that all use loses its arrows, says so, and still lights its users', () => {
  const users = numbered('app', 31).map((name) => mounting(name, 'shared'));
  const view = viewOf([...users, mounting('apart'), make('ConfigMap', 'shared')], 'shop/ConfigMap/shared');
  expect(view.scene.arrows).toEqual([]);
  expect(view.chosen?.caption).toBe('ConfigMap · 31 arrows hidden');
  expect(view.emphasis().highlighted?.size).toBe(32);
});

test('a mesh of namespaces is thinned, and loses no neighbour', () => {
  const namespaces = numbered('team', 15);
  const objects = namespaces.flatMap((namespace, index) => {
    const subjects = namespaces
      .slice(index)
      .map((each) => ({ kind: 'ServiceAccount', name: 'bot', namespace: each }));
    return within(
      namespace,
      make('ServiceAccount', 'bot'),
      make('RoleBinding.rbac.authorization.k8s.io', 'all', { subjects }),
    );
  });
  const view = new View(modelOf(graphOf(objects)), { selected: 'namespace team-3' });
  expect(view.chosen?.caption).toBe('2 objects · 14 arrows hidden');
  expect(view.emphasis().highlighted?.size).toBe(15);
});

test('boxes never overlap and always fit their text, whatever the arrows', () => {
  const widths = fc.array(fc.integer({ min: 40, max: 300 }), { minLength: 12, maxLength: 12 });
  const end = fc.nat(11).map(String);
  const arrow = fc.record({ from: end, to: end, type: fc.constantFrom('OWNS', 'SELECTS') });
  const arrows = fc.array(
    arrow.filter(({ from, to }) => from !== to),
    { maxLength: 25, size: 'max' },
  );
  const property = fc.property(widths, arrows, (needed, joined) => {
    const { places, bends } = layOut(new Map(Object.entries(needed)), joined, { width: 1000, height: 700 });
    for (const [id, box] of places) {
      expect(box.width).toBeGreaterThanOrEqual(needed[id]);
      const overlapping = [...places.values()].filter(({ x, y, width }) => {
        return Math.abs(x - box.x) < (width + box.width) / 2 && Math.abs(y - box.y) < BOX_HEIGHT;
      });
      expect(overlapping).toEqual([box]);
    }
    expect([...bends.values()].flat().filter(({ x, y }) => !Number.isFinite(x + y))).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});
