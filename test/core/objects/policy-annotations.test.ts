import { expect, test } from 'vitest';
import { readManifests } from '../../../src/core/objects/manifests.js';
import {
  policyAnnotationProblems,
  withAnnotatedPolicy,
} from '../../../src/core/objects/policy-annotations.js';

const ARGO = 'argocd.argoproj.io/sync-options';
const FLUX = 'kustomize.toolkit.fluxcd.io/prune';
const objectWith = (metadata) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata });

test.each([
  ['helm.sh/resource-policy', ' Keep ', { lifetime: 'forever' }],
  ['kapp.k14s.io/delete-strategy', 'orphan', { lifetime: 'forever' }],
  [FLUX, 'disabled', { lifetime: 'forever' }],
  [FLUX, 'enabled', {}],
  [ARGO, 'ServerSideApply=true, Prune=false', { lifetime: 'app' }],
  [ARGO, 'Delete=false', { orphanOnDown: true }],
  [ARGO, 'Delete=false,Prune=false', { lifetime: 'forever' }],
  [ARGO, 'PruneLast=false', {}],
  ['keelson.dev/policy', 'keep, recreate,no-wait', { lifetime: 'forever', recreate: true, noWait: true }],
  ['keelson.dev/policy', 'create-once', { applyOnce: [{ path: [], when: 'always' }] }],
  ['keelson.dev/policy', 'wait-for=Synced,no-restart', { waitFor: 'Synced', restart: 'never' }],
])('%s: %s', (name, value, policy) => {
  expect(withAnnotatedPolicy({}, objectWith({ annotations: { [name]: value } }))).toEqual(policy);
});

test('Flux also takes a label', () => {
  const object = objectWith({ labels: { [FLUX]: 'disabled' } });
  expect(withAnnotatedPolicy({}, object)).toEqual({ lifetime: 'forever' });
});

test('an annotation never shortens a lifetime', () => {
  const object = objectWith({ annotations: { [ARGO]: 'Prune=false' } });
  expect(withAnnotatedPolicy({ lifetime: 'forever' }, object)).toEqual({ lifetime: 'forever' });
});

test.each([
  ['kepe', 'unknown word "kepe"', 'Did you mean "keep"?'],
  ['keep,wait-for=', 'unknown word "wait-for="', 'wait-for=CONDITION'],
  ['no-wait,wait-for=Ready', 'both "no-wait" and "wait-for=Ready"', 'Keep one'],
  ['restart,no-restart', 'both "restart" and "no-restart"', 'Keep one'],
])('"%s" is an error at its line', (words, message, next) => {
  const text = `apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n  annotations:\n    keelson.dev/policy: ${words}\n`;
  expect(readManifests(text, 'app.yaml').flatMap(policyAnnotationProblems)).toMatchObject([
    {
      message: expect.stringContaining(message),
      next: expect.stringContaining(next),
      at: { file: 'app.yaml', line: 6 },
    },
  ]);
});
