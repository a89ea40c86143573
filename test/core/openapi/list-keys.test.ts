import { expect, it } from 'vitest';
import { CustomKinds } from '../../../src/core/openapi/custom.js';
import { listKeysAt } from '../../../src/core/openapi/list-keys.js';

const deployment = { apiVersion: 'apps/v1', kind: 'Deployment' };
const containers = ['spec', 'template', 'spec', 'containers'];

it('gives the keys of a built-in list, with their defaults', () => {
  expect(listKeysAt(deployment, containers)).toEqual([{ field: 'name' }]);
  expect(listKeysAt(deployment, [...containers, 3, 'ports'])).toEqual([
    { field: 'containerPort' },
    { field: 'protocol', default: 'TCP' },
  ]);
});

it('gives nothing for a list without keys, an unknown field or an unknown kind', () => {
  expect(listKeysAt(deployment, [...containers, 0, 'args'])).toBeUndefined();
  expect(listKeysAt(deployment, ['spec', 'constructor', 'items'])).toBeUndefined();
  expect(listKeysAt({ apiVersion: 'example.com/v1', kind: 'Queue' }, ['spec'])).toBeUndefined();
});

it('takes the keys of a custom resource from its definition', () => {
  const routes = { type: 'array', 'x-kubernetes-list-map-keys': ['path'], items: { type: 'object' } };
  const versions = [{ name: 'v1', schema: { openAPIV3Schema: { properties: { routes } } } }];
  const customKinds = new CustomKinds([
    {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'queues.example.com' },
      spec: { group: 'example.com', names: { kind: 'Queue' }, versions },
    },
  ]);
  const queue = { apiVersion: 'example.com/v1', kind: 'Queue' };
  expect(listKeysAt(queue, ['routes'], customKinds)).toEqual([{ field: 'path' }]);
});
