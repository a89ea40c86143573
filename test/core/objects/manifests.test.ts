import { expect, test } from 'vitest';
import { identityOf, idOf, keyOf } from '../../../src/core/objects/identity.js';
import { readManifests } from '../../../src/core/objects/manifests.js';
import { originOf } from '../../../src/core/objects/object.js';
import { Scopes } from '../../../src/core/objects/scope.js';
import { withoutSecrets } from '../../../src/core/objects/secrets.js';
import { nearest } from '../../../src/core/objects/suggest.js';

const object = (apiVersion: string, kind: string, metadata = {}, rest = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'x', ...metadata },
  ...rest,
});

test('unpacks lists, and each item knows its line', () => {
  const objects = readManifests(
    `apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Secret, metadata: {name: a}}
  - apiVersion: v1
    kind: ConfigMapList
    items:
      - metadata:
          name: b
---
{apiVersion: example.com/v1, kind: AllowList, metadata: {name: c}}
`,
    'a.yaml',
  );
  expect(objects.map(({ object, origin }) => [object.kind, object.metadata.name, origin.line])).toEqual([
    ['Secret', 'a', 4],
    ['ConfigMap', 'b', 8],
    ['AllowList', 'c', 11],
  ]);
  expect(originOf(objects[1], ['metadata', 'name'])).toEqual({ file: 'a.yaml', line: 9, column: 17 });
});

test('reports everything that is no object at once', () => {
  const text = `just text
---
kind: Secret
metadata: {name: 123}
---
apiVersion: v1
kind: Pod
metadata:
  name: p
  labels: {enabled: yes}
`;
  const problem = (line: number, message: string) =>
    expect.objectContaining({ message, at: expect.objectContaining({ line }) });
  expect(() => readManifests(text, 'a.yaml')).toThrow(
    expect.objectContaining({
      problems: [
        problem(1, 'Expected a Kubernetes object, but found a string.'),
        problem(3, 'This object has no apiVersion.'),
        problem(4, 'metadata.name must be a string, but YAML reads it as a number.'),
        problem(10, 'metadata.labels.enabled must be a string, but YAML reads it as a boolean.'),
      ],
    }),
  );
});

test('a cluster-scoped kind has no namespace, whatever its file says', () => {
  const spec = { group: 'example.com', scope: 'Cluster', names: { kind: 'Region' } };
  const scopes = new Scopes([object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', {}, { spec })]);
  const ids = [
    object('rbac.authorization.k8s.io/v1', 'ClusterRole', { namespace: 'given' }),
    object('example.com/v1', 'Region'),
    object('example.com/v1', 'Node'),
    object('v1', 'Secret', { namespace: 'given' }),
  ].map((item) => idOf(identityOf(item, scopes, 'fallback')));
  expect(ids).toEqual(['/ClusterRole/x', '/Region/x', 'fallback/Node/x', 'given/Secret/x']);
});

test('keys tell groups apart, but not versions', () => {
  const key = (apiVersion: string) => keyOf(identityOf(object(apiVersion, 'Gateway'), new Scopes()));
  expect(key('networking.istio.io/v1')).toBe(key('networking.istio.io/v1beta1'));
  expect(key('networking.istio.io/v1')).not.toBe(key('gateway.networking.k8s.io/v1'));
});

test('a Secret is shown with its keys, and without its values or their copies', () => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2', team: 'a' };
  const secret = object(
    'v1',
    'Secret',
    { annotations },
    { data: { a: 'hunter2' }, stringData: { b: 'hunter2' } },
  );
  expect(withoutSecrets(secret)).toEqual(
    object(
      'v1',
      'Secret',
      { annotations: { team: '***' } },
      { data: { a: '***' }, stringData: { b: '***' } },
    ),
  );
  expect(secret.data.a).toBe('hunter2');
});

test.each([
  ['setings', 'settings'],
  ['Web', 'web'],
  ['db', undefined],
  ['payments', undefined],
])('the nearest name to %s is %s', (word, expected) => {
  expect(nearest(word, ['web', 'api', 'settings', 'strings'])).toBe(expected);
});
