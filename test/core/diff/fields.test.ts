import { expect, test } from 'vitest';
import { diffFields, diffWrittenFields } from '../../../src/core/diff/fields.js';

const object = (kind, fields, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'a', ...metadata },
  ...fields,
});
const pod = (...env) => object('Pod', { spec: { env: env.map(([name, value]) => ({ name, value })) } });

test("status and the server's bookkeeping are no change", () => {
  const before = object('Pod', { status: { phase: 'Pending' } }, { resourceVersion: '1', generation: 1 });
  const after = object('Pod', { status: { phase: 'Running' } }, { resourceVersion: '2', managedFields: [] });
  expect(diffFields(before, after)).toEqual([]);
});

test('an inserted item does not shift the items after it', () => {
  expect(diffFields(pod(['A', '1'], ['B', '2']), pod(['N', '0'], ['A', '1'], ['B', '3']))).toEqual([
    { path: 'spec.env[0]', keyedPath: 'spec.env[name=N]', after: { name: 'N', value: '0' } },
    { path: 'spec.env[2].value', keyedPath: 'spec.env[name=B].value', before: '2', after: '3' },
  ]);
});

test('a new order is a change', () => {
  expect(diffFields(pod(['A', '1'], ['B', '2']), pod(['B', '2'], ['A', '1']))).toEqual([
    { path: 'spec.env', before: ['A', 'B'], after: ['B', 'A'] },
  ]);
});

test('a Secret shows which keys change, and no value or copy of one', () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"data":{"old":"b2xk"}}' };
  const before = object('Secret', { data: { old: 'b2xk', same: 'eA==', key: 'MQ==' } }, { annotations });
  const after = object('Secret', { data: { same: 'eA==', key: 'Mg==' } });
  expect(diffFields(before, after)).toEqual([
    { path: 'data.old', before: '***' },
    { path: 'data.key', before: '***', after: '***' },
  ]);
  expect(diffFields(object('Secret', {}), after)).toContainEqual({ path: 'data.key', after: '***' });
});

test('keys that objects inherit are plain data', () => {
  const after = object('ConfigMap', JSON.parse('{"data": {"__proto__": "x", "constructor": "y"}}'));
  expect(diffFields(object('ConfigMap', {}), after)).toEqual([
    { path: 'data.__proto__', after: 'x' },
    { path: 'data.constructor', after: 'y' },
  ]);
});

test('defaults of the live object are not shown as removed from an object as written', () => {
  const live = object('Service', { spec: { clusterIP: '10.0.0.1', sessionAffinity: 'None' } });
  expect(diffWrittenFields(live, object('Service', { spec: { clusterIP: 'None' } }))).toEqual([
    { path: 'spec.clusterIP', before: '10.0.0.1', after: 'None' },
  ]);
});

test("items are matched by their kind's merge keys", () => {
  const service = (...ports) => object('Service', { spec: { ports } });
  const before = service({ port: 53, protocol: 'UDP' }, { port: 53, targetPort: 1 });
  const after = service({ port: 80 }, { port: 53, protocol: 'UDP' }, { port: 53, targetPort: 2 });
  expect(diffFields(before, after).map(({ keyedPath }) => keyedPath)).toEqual([
    'spec.ports[port=80]',
    'spec.ports[port=53].targetPort',
  ]);
});

test('items without keys are aligned by their content', () => {
  const role = (...verbs) => object('Role', { rules: verbs.map((verb) => ({ verb })) });
  expect(diffFields(role('get', 'list', 'watch'), role('patch', 'get', 'list', 'delete'))).toEqual([
    { path: 'rules[0]', after: { verb: 'patch' } },
    { path: 'rules[3].verb', before: 'watch', after: 'delete' },
  ]);
});

test('null is absence, and a value may move from data to stringData', () => {
  const before = object('Secret', { data: { a: 'eA==' }, type: null }, { labels: null });
  expect(diffFields(before, object('Secret', { stringData: { a: 'x' } }))).toEqual([]);
});

test('a change in a mistyped or embedded Secret is listed without its values', () => {
  const mistyped = (password) => object('Secret', { stringdata: { password } });
  expect(diffFields(mistyped('one'), mistyped('two'))).toEqual([
    { path: 'stringdata.password', before: '***', after: '***' },
  ]);
  const bundle = (...manifests) => object('Widget', { manifests });
  expect(diffFields(bundle(mistyped('one')), bundle(mistyped('two'), mistyped('three')))).toEqual([
    { path: 'manifests[0].stringdata.password', before: '***', after: '***' },
    { path: 'manifests[1]', after: mistyped('***') },
  ]);
});
