import type { CheckOptions } from '../checks/run.js';
import { annotatedEntries, idleEntries } from '../checks/silence.js';
import type { CheckResult, Finding, IgnoreEntry } from '../checks/types.js';
import type { GraphNode } from '../graph/types.js';
import { uniqueBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { stringAt } from '../objects/data.js';
import { KeelsonError, type Problem, UserError } from '../objects/errors.js';
import { checkOpenGraph } from './findings.js';
import { type OpenGraph, type OpenOptions, openEnvironments, type UnopenedEnvironment } from './open.js';

export interface EnvironmentCheckOptions extends Omit<CheckOptions, 'nodes' | 'settings'> {
  /** Chooses the objects to check. Default: all. */
  select?(opened: OpenGraph): GraphNode[];
  /** Called with what was passed over or could not be read, once for each environment. */
  onWarnings?(warnings: readonly Problem[]): void;
}

interface Checked {
  result: CheckResult;
  /** The entries that silence findings. Absent unless every object was checked. */
  entries?: IgnoreEntry[];
}

/** Checks every environment of the sources. One that cannot be rendered is an error among the findings. */
export async function checkEnvironments(
  open: OpenOptions,
  options: EnvironmentCheckOptions = {},
): Promise<CheckResult> {
  const environments = await openEnvironments(open);
  const hasSeveral = environments.length > 1;
  const checked = await concurrently(environments, async (environment): Promise<Checked> => {
    if (!hasSeveral) return checkOne(environment, options);
    const { result, entries } = await checkOne(environment, options).catch(asFindings);
    return { result: inEnvironment(result, environment.name), entries };
  });
  const result = merge(checked.map((each) => each.result));
  if (
    hasSeveral &&
    result.summary.objects + result.findings.length === 0 &&
    checked.every(({ entries }) => entries)
  ) {
    throw new UserError('No environment has any object.', {
      code: 'source/empty',
      next: 'Run `keelson env list` to see what was found.',
    });
  }

  // An entry that silences nothing here may be needed in a part that was not checked.
  const isComplete = open.sources.environment === undefined && checked.every(({ entries }) => entries);
  const entries = checked.flatMap((each) => each.entries ?? []);
  const distinct = uniqueBy(entries, ({ code, object }) => `${code} ${object}`);
  const idle = idleEntries(distinct, result.silenced, isComplete ? options.only : []);
  return { ...result, findings: [...result.findings, ...idle] };
}

async function checkOne(
  environment: UnopenedEnvironment,
  { select, onWarnings, ...options }: EnvironmentCheckOptions,
): Promise<Checked> {
  const opened = await environment.open();
  const { graph, warnings } = opened;
  onWarnings?.(warnings);
  const nodes = select?.(opened) ?? graph.nodes();
  const kubernetesVersion = options.kubernetesVersion ?? (await clusterVersionOf(opened));
  const result = await checkOpenGraph(opened, { ...options, nodes, kubernetesVersion });
  if (nodes.length < graph.size) return { result };
  return { result, entries: ignoreEntriesOf(opened) };
}

/** For a graph that is followed. `isOnly` says that the sources have no other environment. */
export function repeatableCheck(opened: OpenGraph, isOnly: boolean): () => Promise<CheckResult> {
  // A cluster that has gone away must not keep the last graph from being checked, so it is asked only once.
  const clusterVersion = clusterVersionOf(opened).catch(() => undefined);
  return async () => {
    const asked = opened.inputs.sources?.environment.context.kubernetesVersion;
    const kubernetesVersion = asked ?? (await clusterVersion);
    const result = await checkOpenGraph(opened, { kubernetesVersion, isRepeated: true });
    const idle = idleEntries(ignoreEntriesOf(opened), result.silenced, isOnly ? undefined : []);
    return { ...result, findings: [...result.findings, ...idle] };
  };
}

function ignoreEntriesOf({ graph, inputs }: OpenGraph): IgnoreEntry[] {
  const written = graph.nodes().filter(({ live }) => !live);
  return [...(inputs.settings.ignore ?? []), ...written.flatMap(annotatedEntries)];
}

async function clusterVersionOf({ clusters: [cluster], inputs }: OpenGraph): Promise<string | undefined> {
  if (!cluster || !inputs.sources) return undefined;
  return stringAt(await cluster.reader.document('/version'), ['gitVersion']);
}

/** Such findings are about no object, so their `holder` is empty. */
function asFindings(error: unknown): Checked {
  if (!(error instanceof KeelsonError)) throw error;
  const findings = error.problems.map(
    (problem): Finding => ({
      ...problem,
      check: 'references',
      holder: '',
      target: '',
      field: '',
      at: problem.at ?? {},
    }),
  );
  return { result: { ...merge([]), findings } };
}

function inEnvironment(result: CheckResult, environment: string | undefined): CheckResult {
  const labelled = <T>(items: readonly T[]): T[] => items.map((item) => ({ ...item, environment }));
  const { findings, silenced, notChecked, summary } = result;
  return {
    findings: labelled(findings),
    silenced: labelled(silenced),
    notChecked: labelled(notChecked),
    summary,
  };
}

function merge(results: readonly CheckResult[]): CheckResult {
  const total = (field: 'objects' | 'references' | 'unknown'): number => {
    return results.reduce((sum, { summary }) => sum + summary[field], 0);
  };
  return {
    findings: results.flatMap(({ findings }) => findings),
    silenced: results.flatMap(({ silenced }) => silenced),
    notChecked: results.flatMap(({ notChecked }) => notChecked),
    summary: {
      objects: total('objects'),
      references: total('references'),
      unknown: total('unknown'),
      environments: results.length > 1 ? results.length : undefined,
    },
  };
}
