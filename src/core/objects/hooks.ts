import { wordsIn } from './annotation-words.js';
import { stringAt } from './data.js';
import type { Problem } from './errors.js';
import { type KubeObject, originOf, type SourcedObject } from './object.js';
import { didYouMean } from './suggest.js';

/** Helm's events, and two that only Argo CD has: during the apply, and after a failure. */
export type HookEvent =
  `${'pre' | 'post'}-${'install' | 'upgrade' | 'rollback' | 'delete'}` | 'sync' | 'sync-fail';

export type HookResult = 'succeeded' | 'failed';

/** What an object's Helm or Argo CD annotations say about when it is created and deleted. */
export interface Hook {
  readonly tool: 'helm' | 'argo';
  /** Empty for a hook that no release runs: a Helm test, or Argo CD's `Skip`. */
  readonly events: readonly HookEvent[];
  /** Hooks of one event run from the lowest weight to the highest. */
  readonly weight: number;
  readonly deletedAfter: readonly HookResult[];
}

const HELM_WEIGHT = 'helm.sh/hook-weight';
const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';

const HELM_EVENTS = (['install', 'upgrade', 'rollback', 'delete'] as const).flatMap((action) => [
  `pre-${action}` as const,
  `post-${action}` as const,
]);

interface Tool {
  readonly name: Hook['tool'];
  readonly annotation: string;
  readonly events: ReadonlyMap<string, readonly HookEvent[]>;
  readonly weightAnnotations: readonly string[];
}

/** Argo CD comes first, since it ignores the Helm hook of an object that has both. */
const TOOLS: readonly Tool[] = [
  {
    name: 'argo',
    annotation: 'argocd.argoproj.io/hook',
    events: new Map<string, HookEvent[]>([
      ['PreSync', ['pre-install', 'pre-upgrade', 'pre-rollback']],
      ['Sync', ['sync']],
      ['PostSync', ['post-install', 'post-upgrade', 'post-rollback']],
      ['SyncFail', ['sync-fail']],
      ['PreDelete', ['pre-delete']],
      ['PostDelete', ['post-delete']],
      ['Skip', []],
    ]),
    weightAnnotations: [SYNC_WAVE, HELM_WEIGHT],
  },
  {
    name: 'helm',
    annotation: 'helm.sh/hook',
    events: new Map<string, HookEvent[]>([
      ...HELM_EVENTS.map((event): [string, HookEvent[]] => [event, [event]]),
      ['test', []],
      ['test-success', []],
      ['test-failure', []],
    ]),
    weightAnnotations: [HELM_WEIGHT],
  },
];

/** Helm 2 used this for CRDs, which are ordinary objects here. */
const CRD_INSTALL = 'crd-install';

const DELETE_POLICIES: Readonly<Record<HookResult, readonly string[]>> = {
  succeeded: ['hook-succeeded', 'HookSucceeded'],
  failed: ['hook-failed', 'HookFailed'],
};

/** Undefined for an ordinary object. */
export function hookOf(object: KubeObject): Hook | undefined {
  const tool = toolOf(object);
  if (!tool) return undefined;
  const policies = TOOLS.flatMap(({ annotation }) => wordsIn(object, `${annotation}-delete-policy`));
  const weights = tool.weightAnnotations.flatMap((annotation) => integerIn(object, annotation) ?? []);
  return {
    tool: tool.name,
    events: eventWords(object, tool).flatMap((word) => tool.events.get(word) ?? []),
    weight: weights[0] ?? 0,
    deletedAfter: (['succeeded', 'failed'] as const).filter((result) =>
      DELETE_POLICIES[result].some((policy) => policies.includes(policy)),
    ),
  };
}

/** Argo CD applies a wave only when the waves with lower numbers are healthy. */
export function syncWaveOf(object: KubeObject): number {
  return integerIn(object, SYNC_WAVE) ?? 0;
}

/** Helm and Argo CD pass over these mistakes in silence, so that a migration never runs, or runs too late. */
export function hookProblems(source: SourcedObject): Problem[] {
  const { object } = source;
  const at = (annotation: string): Problem['at'] => originOf(source, ['metadata', 'annotations', annotation]);
  const problems = [HELM_WEIGHT, SYNC_WAVE]
    .filter(
      (annotation) => wordsIn(object, annotation).length > 0 && integerIn(object, annotation) === undefined,
    )
    .map(
      (annotation): Problem => ({
        severity: 'warning',
        code: 'hook/invalid-weight',
        message: `The annotation ${annotation} is not a whole number, so it counts as 0.`,
        at: at(annotation),
        next: 'Write a number in quotes, such as "-1".',
      }),
    );
  const tool = toolOf(object);
  if (!tool) return problems;
  const known = [...tool.events.keys()];
  for (const word of eventWords(object, tool).filter((each) => !tool.events.has(each))) {
    problems.push({
      severity: 'error',
      code: 'hook/unknown-event',
      message: `The annotation ${tool.annotation} names the unknown event "${word}", so this hook would never run.`,
      at: at(tool.annotation),
      next: didYouMean(word, known) ?? `Use any of these: ${known.join(', ')}.`,
    });
  }
  return problems;
}

function toolOf(object: KubeObject): Tool | undefined {
  if (!object.metadata.annotations) return undefined;
  return TOOLS.find((tool) => eventWords(object, tool).length > 0);
}

function eventWords(object: KubeObject, { name, annotation }: Tool): string[] {
  const words = wordsIn(object, annotation);
  if (name === 'argo') return words;
  return words.map((word) => word.toLowerCase()).filter((word) => word !== CRD_INSTALL);
}

function integerIn(object: KubeObject, annotation: string): number | undefined {
  const text = stringAt(object, ['metadata', 'annotations', annotation])?.trim() ?? '';
  return /^[-+]?\d+$/.test(text) ? Number(text) : undefined;
}
