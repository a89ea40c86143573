import { wordsIn } from './annotation-words.js';
import type { Problem } from './errors.js';
import { type KubeObject, originOf, type SourcedObject } from './object.js';
import type { ResourcePolicy } from './resource-policy.js';
import { didYouMean } from './suggest.js';

export const POLICY_ANNOTATION = 'keelson.dev/policy';

const POLICY_OF_WORD: ReadonlyMap<string, ResourcePolicy> = new Map([
  ['keep', { lifetime: 'forever' }],
  ['create-once', { applyOnce: [{ path: [], when: 'always' }] }],
  ['recreate', { recreate: true }],
  ['no-wait', { noWait: true }],
  ['restart', { restart: 'always' }],
  ['no-restart', { restart: 'never' }],
]);
const WAIT_FOR = /^wait-for=([\w./-]+)$/;
const KNOWN_WORDS = [...POLICY_OF_WORD.keys(), 'wait-for=CONDITION'];

/** Adds what an object's annotations ask for: Keelson's own, and those with which other tools keep an object. */
export function withAnnotatedPolicy(policy: ResourcePolicy, object: KubeObject): ResourcePolicy {
  const own = wordsIn(object, POLICY_ANNOTATION).map(policyOfWord);
  const merged: ResourcePolicy = Object.assign({}, policy, keepPolicyOfOtherTools(object), ...own);
  // An annotation can lengthen an object's life, but never shortens it.
  return policy.lifetime === 'forever' ? { ...merged, lifetime: 'forever' } : merged;
}

/** A word that is not understood is an error, since the object would silently lack its protection. */
export function policyAnnotationProblems(source: SourcedObject): Problem[] {
  const problem = (message: string, next: string): Problem => ({
    severity: 'error',
    code: 'policy/invalid-annotation',
    message: `The annotation ${POLICY_ANNOTATION} ${message}.`,
    at: originOf(source, ['metadata', 'annotations', POLICY_ANNOTATION]),
    next,
  });
  const words = wordsIn(source.object, POLICY_ANNOTATION);
  const problems = words
    .filter((word) => !policyOfWord(word))
    .map((word) => {
      const next = didYouMean(word, KNOWN_WORDS) ?? `Use any of these: ${KNOWN_WORDS.join(', ')}.`;
      return problem(`has the unknown word "${word}"`, next);
    });
  const aboutWaiting = words.filter((word) => word === 'no-wait' || WAIT_FOR.test(word));
  const aboutRestarts = words.filter((word) => policyOfWord(word)?.restart);
  for (const rivals of [aboutWaiting, aboutRestarts].filter(({ length }) => length > 1)) {
    problems.push(problem(`has both "${rivals[0]}" and "${rivals[1]}"`, 'Keep one of them.'));
  }
  return problems;
}

function policyOfWord(word: string): ResourcePolicy | undefined {
  const waitFor = WAIT_FOR.exec(word)?.[1];
  return waitFor ? { waitFor } : POLICY_OF_WORD.get(word);
}

function keepPolicyOfOtherTools(object: KubeObject): ResourcePolicy {
  const has = (annotation: string, word: string): boolean =>
    wordsIn(object, annotation).some((each) => each.toLowerCase() === word);
  const fluxPrune = 'kustomize.toolkit.fluxcd.io/prune';
  const isKept =
    has('helm.sh/resource-policy', 'keep') ||
    has('kapp.k14s.io/delete-strategy', 'orphan') ||
    has(fluxPrune, 'disabled') ||
    object.metadata.labels?.[fluxPrune] === 'disabled';
  // Argo CD has one option for a prune, and another for the deletion of the whole app.
  const survivesPrune = has('argocd.argoproj.io/sync-options', 'prune=false');
  const survivesDown = has('argocd.argoproj.io/sync-options', 'delete=false');
  if (isKept || (survivesPrune && survivesDown)) return { lifetime: 'forever' };
  if (survivesPrune) return { lifetime: 'app' };
  return survivesDown ? { orphanOnDown: true } : {};
}
