import { Args, Flags, type Interfaces } from '@oclif/core';
import { resolveKinds } from '../core/graph/address.js';
import { parseSelector } from '../core/graph/labels.js';
import type { Graph } from '../core/graph/store/graph.js';
import { type Filter, filterWarnings, unrelatedTo } from '../core/graph/views/filter.js';
import { type OpenGraph, type OpenOptions, openGraph } from '../core/inspect/open.js';
import type { Problem } from '../core/objects/errors.js';
import { unseenProblem } from '../core/sources/unseen.js';
import { readingProgress } from '../ui/graph/progress.js';
import { printProblems } from '../ui/problems.js';
import { kubeconfigFlag, repeatable, sourceFlags, sourceOptions } from './flags.js';
import { tuneForOnePass } from './one-pass.js';
import { rulesFlags, trustOf } from './rules-flags.js';

export const idArg = Args.string({
  required: true,
  // What is piped in is for `-f -`.
  ignoreStdin: true,
  description: "An object: its id (shop/Secret/db), or kubectl's form (secret/db).",
});

/** What every graph command takes. */
export const graphFlags = {
  ...sourceFlags,
  ...rulesFlags,
  'context-only': Flags.string({
    summary: 'A source whose objects satisfy references, but are not checked.',
    helpValue: 'PATH',
    ...repeatable,
  }),
  live: Flags.boolean({
    summary: 'Read the cluster too (with -n, only that namespace), and lay any sources over it.',
    helpGroup: 'CLUSTER',
  }),
  kubeconfig: kubeconfigFlag,
  context: Flags.string({
    summary: 'Kubeconfig context. Default: the current one. Give several for one graph of several clusters.',
    helpValue: 'NAME',
    helpGroup: 'CLUSTER',
    ...repeatable,
  }),
};

export const filterFlags = {
  'only-namespace': Flags.string({
    summary: 'Show only the objects in this namespace.',
    helpValue: 'NAME',
    helpGroup: 'FILTER',
    delimiter: ',',
    ...repeatable,
  }),
  kind: Flags.string({
    summary: 'Show only the objects of this kind.',
    helpValue: 'KIND',
    helpGroup: 'FILTER',
    delimiter: ',',
    ...repeatable,
  }),
  selector: Flags.string({
    char: 'l',
    summary: 'Show only the objects whose labels match, as for kubectl.',
    helpValue: 'SELECTOR',
    helpGroup: 'FILTER',
  }),
};

export type GraphFlagValues = Partial<Interfaces.InferredFlags<typeof graphFlags>>;

export function openOptions(flags: GraphFlagValues): OpenOptions {
  const { kubeconfig, context: contexts = [], rules, external } = flags;
  const isLive = flags.live || contexts.length > 1;
  return {
    sources: sourceOptions({ ...flags, context: contexts[0] }),
    rules,
    trust: trustOf(flags),
    external,
    contextOnly: flags['context-only'],
    live: isLive ? { kubeconfig, contexts } : undefined,
  };
}

const CONTEXT_ALONE: Problem = {
  severity: 'warning',
  code: 'graph/not-live',
  message: '--context chooses a cluster, but its objects are not read.',
  next: 'Add --live to read them.',
};

/** Opens the graph that the flags describe, showing progress and warnings on stderr. */
export async function graphFromFlags(flags: GraphFlagValues): Promise<OpenGraph> {
  const opened = await withOpenOptions(flags, openGraph);
  const unseen = opened.inputs.sources?.unseen ?? [];
  printProblems([...opened.warnings, ...unseen.map((each) => unseenProblem(each, 'warning'))]);
  return opened;
}

/** Does work that reads what the flags describe, and shows on stderr how far the reading of a cluster is. */
export async function withOpenOptions<T>(
  flags: GraphFlagValues,
  work: (options: OpenOptions) => Promise<T>,
): Promise<T> {
  tuneForOnePass();
  const options = openOptions(flags);
  if (flags.context && !options.live) printProblems([CONTEXT_ALONE]);
  const progress = readingProgress();
  const live = options.live && { ...options.live, onProgress: progress.show };
  return work({ ...options, live }).finally(progress.clear);
}

export function filterFromFlags(
  flags: GraphFlagValues & Partial<Interfaces.InferredFlags<typeof filterFlags>>,
  graph: Graph,
): Filter {
  const filter = {
    namespaces: flags['only-namespace'],
    kinds: resolveKinds(graph, flags.kind ?? []),
    labels: parseSelector(flags.selector ?? ''),
    hidden: flags.namespace === undefined ? undefined : unrelatedTo(graph, flags.namespace),
  };
  printProblems(filterWarnings(graph, filter));
  return filter;
}
