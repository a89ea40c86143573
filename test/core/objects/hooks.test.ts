import { expect, test } from 'vitest';
import { hookOf, hookProblems } from '../../../src/core/objects/hooks.js';

const annotated = (annotations) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'a', annotations },
});

test.each([
  [{}, undefined],
  [{ 'helm.sh/hook': 'crd-install' }, undefined],
  [{ 'helm.sh/hook': 'test-success' }, { tool: 'helm', events: [], weight: 0, deletedAfter: [] }],
  [
    {
      'helm.sh/hook': 'Pre-Install, post-upgrade',
      'helm.sh/hook-weight': '-5',
      'helm.sh/hook-delete-policy': 'before-hook-creation,hook-failed',
      'argocd.argoproj.io/sync-wave': '3',
    },
    { tool: 'helm', events: ['pre-install', 'post-upgrade'], weight: -5, deletedAfter: ['failed'] },
  ],
  [
    {
      'helm.sh/hook': 'post-install',
      'helm.sh/hook-weight': '2',
      'argocd.argoproj.io/hook': 'Sync',
      'argocd.argoproj.io/hook-delete-policy': 'HookSucceeded',
    },
    { tool: 'argo', events: ['sync'], weight: 2, deletedAfter: ['succeeded'] },
  ],
])('reads %j', (annotations, hook) => {
  expect(hookOf(annotated(annotations))).toEqual(hook);
});

test('an event that no release has is an error, and a weight that is no number a warning', () => {
  const object = annotated({ 'helm.sh/hook': 'pre-instal', 'helm.sh/hook-weight': 'first' });
  expect(hookProblems({ object, origin: {} })).toMatchObject([
    { severity: 'warning', code: 'hook/invalid-weight' },
    { severity: 'error', code: 'hook/unknown-event', next: 'Did you mean "pre-install"?' },
  ]);
});
