import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runChecks } from '../../../src/core/checks/run.js';
import { isNamed } from '../../../src/core/graph/facts/types.js';
import { matchesLabels, NAMESPACE_NAME_LABEL, readSelector } from '../../../src/core/graph/labels.js';
import { Graph } from '../../../src/core/graph/store/graph.js';
import type { KubeObject } from '../../../src/core/objects/object.js';
import {
  checkReferences,
  deployment,
  edgesOf,
  graphOf,
  ingress,
  make,
  reads,
  service,
  sourced,
  template,
} from './fixtures.js';

const word = fc.constantFrom('a', 'b');
const name = fc.tuple(fc.constantFrom('x', 'y'), word).map((parts) => parts.join('/'));
const labels = fc.dictionary(fc.constantFrom('app', 'tier'), fc.constantFrom('a', 'b', ''));
const expression = fc.record({
  key: fc.constantFrom('app', 'tier'),
  operator: fc.constantFrom('In', 'NotIn', 'Exists', 'DoesNotExist'),
  values: fc.array(word, { maxLength: 3 }),
});
const selector = fc.record({ matchLabels: labels, matchExpressions: fc.array(expression, { maxLength: 2 }) });

const anyObject: fc.Arbitrary<KubeObject> = fc
  .tuple(fc.nat(13), name, word, labels, selector, selector)
  .map(([choice, id, target, own, first, second]) => {
    const metadata = { labels: own };
    const peers = [
      { from: [{ podSelector: second, namespaceSelector: first }, { namespaceSelector: second }] },
    ];
    const claims = [{ metadata: { name: 'data' } }];
    return [
      deployment(id, reads('secret', target, 'k'), own),
      make('Pod', id, template({}, own)),
      make('StatefulSet.apps', id, { spec: { template: template({}, own), volumeClaimTemplates: claims } }),
      make('PersistentVolumeClaim', `x/data-${target}-0`),
      make('Secret', id, { data: { [target === 'a' ? 'k' : 'other']: '' } }),
      make('Certificate.cert-manager.io', id, { spec: { secretName: target } }),
      make('Service', id, { metadata, spec: { selector: own } }),
      make('Service.example.com', id),
      ingress(id, target),
      make('Namespace', id[0], { metadata }),
      make('NetworkPolicy.networking.k8s.io', id, { spec: { podSelector: first, ingress: peers } }),
      make('DestinationRule.networking.istio.io', id, {
        spec: { host: own.app === '' ? '*' : target, subsets: [{ name: 'v1' }] },
      }),
      make('VirtualService.networking.istio.io', id, {
        spec: { http: [{ route: [{ destination: { host: target, subset: 'v1' } }] }] },
      }),
      make('ServiceMonitor.monitoring.coreos.com', id, {
        spec: { selector: first, namespaceSelector: { any: true } },
      }),
    ][choice];
  });

async function stateOf(graph: Graph) {
  const edges = graph.edges();
  const ids = [...new Set([...graph.nodes().map(({ id }) => id), ...edges.map(({ to }) => to)])].sort();
  for (const id of ids) {
    expect(graph.incoming(id)).toEqual(edges.filter(({ to }) => to === id));
    expect(graph.outgoing(id)).toEqual(edges.filter(({ from }) => from === id));
  }
  const findings = (await checkReferences(graph)).findings.map(({ holder, code, target }) => [
    holder,
    code,
    target,
  ]);
  return { ids, edges, findings };
}

test('after every upsert and delete, the graph equals one built from scratch', async () => {
  const steps = fc.array(fc.tuple(fc.nat(3), anyObject), { minLength: 10, maxLength: 25 });
  const property = fc.asyncProperty(steps, async (all) => {
    const graph = new Graph();
    const kept = new Map<string, KubeObject>();
    const announced = new Set<string>();
    graph.subscribe(({ type, node }) => announced[type === 'delete' ? 'delete' : 'add'](node.id));
    for (const [action, object] of all) {
      const key = JSON.stringify(graph.addressOf(object));
      if (action === 0) graph.delete(graph.addressOf(object));
      else graph.upsert(sourced(object));
      if (action === 0) kept.delete(key);
      else kept.set(key, object);
      expect(await stateOf(graph)).toEqual(await stateOf(graphOf([...kept.values()].reverse())));
      expect(announced).toEqual(new Set(graph.nodes().map(({ id }) => id)));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 25 });
});

test('the index finds the same pods as trying all pairs', () => {
  const property = fc.property(fc.array(anyObject, { minLength: 20, maxLength: 40 }), (objects) => {
    const graph = graphOf(objects);
    for (const referrer of graph.nodes()) {
      const reference = referrer.facts.references.find(({ rule }) => rule.type.startsWith('SELECTS'));
      if (!reference || isNamed(reference)) continue;
      const expected = graph.nodes().filter(({ namespace, facts: { pods } }) => {
        return (
          namespace === referrer.namespace && pods && matchesLabels(reference.selection.labels, pods.labels)
        );
      });
      const selected = graph.outgoing(referrer.id).filter(({ type }) => type === reference.rule.type);
      expect(selected.map(({ to }) => to)).toEqual(expected.map(({ id }) => id).sort());
    }
  });
  fc.assert(property, { seed: 5, numRuns: 100 });
});

test('the index finds the same network peers as trying all pairs', async () => {
  const places = ['x', 'y', 'z'];
  const byName = expression.map((each) => ({
    matchExpressions: [{ ...each, key: NAMESPACE_NAME_LABEL, values: ['x', 'z'] }],
  }));
  const oneLabel = word.map((app) => ({ matchLabels: { app } }));
  const namespaceSelectors = fc.oneof(selector, byName, oneLabel);
  const property = fc.asyncProperty(labels, labels, namespaceSelectors, async (x, y, namespaceSelector) => {
    const from = [{ namespaceSelector, podSelector: {} }, { namespaceSelector }];
    const graph = graphOf([
      make('Namespace', 'x', { metadata: { labels: x } }),
      make('Namespace', 'y', { metadata: { labels: y } }),
      ...places.map((place) => make('Pod', `${place}/a`, template({}, {}))),
      make('NetworkPolicy.networking.k8s.io', 'x/guard', { spec: { ingress: [{ from }] } }),
    ]);
    const expected = places
      .filter((place) => {
        return matchesLabels(readSelector(namespaceSelector), {
          ...{ x, y }[place],
          [NAMESPACE_NAME_LABEL]: place,
        });
      })
      .flatMap((place) => [`/Namespace/${place}`, `${place}/Pod/a`].filter((id) => graph.node(id)));
    const allowed = (await stateOf(graph)).edges.filter(({ type }) => type === 'ALLOWS_FROM');
    expect(allowed.map(({ to }) => to)).toEqual(expected.sort());
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});

test('deleting an object keeps the edges into it', () => {
  const graph = graphOf([ingress('site', 'web'), service('web')]);
  const { revision } = graph;
  expect(graph.delete(graph.addressOf(service('web')))).toBe(true);
  expect(edgesOf(graph)).toEqual(['Ingress/site ROUTES_TO Service/web']);
  expect(graph.revision).toBeGreaterThan(revision);
});

test('of two objects with one kind and name, the add-on takes the qualified id', () => {
  const graph = graphOf([make('Service.example.com', 'web'), ingress('site', 'web')]);
  expect(edgesOf(graph)).toEqual(['Ingress/site ROUTES_TO Service.core/web']);
  graph.upsert(sourced(service('web')));
  expect(edgesOf(graph)).toEqual(['Ingress/site ROUTES_TO Service/web']);
  expect(graph.node('default/Service.example.com/web')?.group).toBe('example.com');
});

test.each([{}, { kind: 'secret' }, { apiVersion: 'core/v1' }, { stringdata: { password: 'hunter2' } }])(
  'no node holds the values of a Secret, also with the typo %j',
  (typo) => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"data":"hunter2"}' };
    const secret = make('Secret', 'db', { metadata: { annotations }, stringData: { password: 'hunter2' } });
    const dump = inspect(graphOf([{ ...secret, ...typo }]).nodes(), { depth: null });
    expect(dump).toContain('password');
    expect(dump).not.toContain('hunter2');
  },
);

test('no edge crosses clusters', () => {
  const graph = new Graph();
  graph.upsert(sourced(service('web', { app: 'web' })), { cluster: 'east' });
  graph.upsert(sourced(deployment('old')), { cluster: 'west' });
  graph.upsert(sourced(deployment('new')), { cluster: 'east' });
  expect(edgesOf(graph)).toEqual(['east:Service/web SELECTS east:Deployment/new']);
  expect(graph.incoming('west:default/Deployment/old')).toEqual([]);
});

test('extra edges last until they are replaced or their source goes', () => {
  const graph = graphOf([make('Widget.example.com', 'w')]);
  const [widget] = graph.nodes();
  const needing = (name: string) => [
    { type: 'NEEDS', from: widget, to: { kind: 'Secret', namespace: 'default', name } },
  ];
  graph.setExtraEdges(widget, needing('old'));
  graph.setExtraEdges(widget, needing('new'));
  expect(edgesOf(graph)).toEqual(['Widget/w NEEDS Secret/new']);
  expect(graph.incoming('default/Secret/new')).toHaveLength(1);
  graph.delete(widget);
  expect(graph.incoming('default/Secret/new')).toEqual([]);
});

test('objects that share a generateName are separate', () => {
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName: 'migrate-' } };
  expect(graphOf([job, job]).size).toBe(2);
});

test('fields of the wrong shape give no edge and no crash', async () => {
  const keys = [
    'spec',
    'template',
    'containers',
    'volumes',
    'selector',
    'rules',
    'ports',
    'name',
    'match',
    '__proto__',
  ];
  const { junk } = fc.letrec((again) => ({
    junk: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(null, 1, 'x', true),
      fc.array(again('junk'), { maxLength: 2 }),
      again('map'),
    ),
    map: fc.dictionary(fc.constantFrom(...keys), again('junk'), { maxKeys: 5 }),
  }));
  const { kinds } = new Graph().table;
  const property = fc.asyncProperty(junk, async (spec) => {
    const graph = graphOf(
      kinds.map(({ kind, group }) => make(group ? `${kind}.${group}` : kind, 'x', { spec })),
    );
    expect((await runChecks(graph)).summary.objects).toBe(kinds.length);
    expect(graph.edges().filter(({ to }) => /undefined|\[object/.test(to))).toEqual([]);
  });
  await fc.assert(property, { seed: 6, numRuns: 100 });
});
