import { resolve, sep } from 'node:path';
import type { CheckOptions } from '../checks/run.js';
import { Graph } from '../graph/store/graph.js';
import { checkOpenGraph } from '../inspect/findings.js';
import { type OpenOptions, openEnvironment } from '../inspect/open.js';
import { uniqueBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { KeelsonError, type Problem, UserError } from '../objects/errors.js';
import type { Environment } from '../sources/types.js';
import { type Checkout, checkOutBase } from './base/checkout.js';
import { compareSides, type Side } from './compare.js';
import { type EnvironmentPair, pairEnvironments } from './environments.js';
import type { EnvironmentReview, NewFinding, Review } from './types.js';

export interface ReviewOptions extends Omit<OpenOptions, 'live'> {
  /** A git ref, or the folder of another checkout. */
  base: string;
  /** Patterns of fields to fold, besides the built-in ones and those of `keelson.yaml`. */
  fold?: readonly string[];
  checks?: CheckOptions;
}

/** Compares the working tree with a base in each environment. It changes no file and needs no cluster. */
export async function reviewChange(given: ReviewOptions): Promise<Review> {
  const { cwd, files } = given.sources;
  if (files?.includes('-')) {
    throw new UserError('Standard input has no earlier version to compare with.', {
      code: 'usage',
      next: 'Give -f the files, the chart or the kustomization itself.',
    });
  }
  const options = {
    ...given,
    rules: given.rules?.map((rule) => (rule.includes('://') ? rule : resolve(cwd, rule))),
  };
  const checkout = await checkOutBase(options.base, cwd);
  try {
    const pairs = await pairEnvironments({ ...options.sources, findRandomFields: true }, checkout);
    const warnings = pairs.flatMap(({ after }) => after?.warnings ?? []);
    const environments = await concurrently(pairs, (pair) =>
      reviewEnvironment(pair, options, checkout, warnings),
    );
    const { base, prefix } = checkout;
    return { base, prefix, environments, warnings: uniqueBy(warnings, ({ message }) => message) };
  } finally {
    checkout.dispose();
  }
}

async function reviewEnvironment(
  pair: EnvironmentPair,
  options: ReviewOptions,
  checkout: Checkout,
  warnings: Problem[],
): Promise<EnvironmentReview> {
  const { name } = pair;
  if (pair.isUntouched) return { ...noAnswers(), name, status: 'skipped' };
  const [before, after] = await Promise.all([openSide(pair.before, options), openSide(pair.after, options)]);
  if ('problems' in after) {
    return { ...noAnswers(), name, status: 'broken', findings: after.problems.map(findingOf) };
  }
  warnings.push(...after.warnings);
  const fold = [...(pair.after?.context.project.fold ?? []), ...(options.fold ?? [])];
  if ('problems' in before || pair.baseProblems.length > 0) {
    const problems = 'problems' in before ? before.problems : pair.baseProblems;
    const baseProblems = problems.map((problem) => withoutRoot(problem, checkout));
    const { findings, notChecked } = after.checked;
    const graphs = { after: after.graph };
    return {
      ...noAnswers(),
      name,
      status: pair.after ? 'broken-at-base' : 'removed',
      baseProblems,
      findings,
      notChecked,
      graphs,
    };
  }
  const graphs = { before: pair.before && before.graph, after: pair.after && after.graph };
  return { ...compareSides(before, after, fold), name, status: statusOf(pair), baseProblems: [], graphs };
}

/** Renders and checks one side. A failure there is a result, so that other environments are still compared. */
async function openSide(
  environment: Environment | undefined,
  options: ReviewOptions,
): Promise<Side | { problems: Problem[] }> {
  if (!environment) {
    return {
      graph: new Graph(),
      objects: [],
      unseen: [],
      checked: { findings: [], notChecked: [] },
      warnings: [],
    };
  }
  try {
    const opened = await openEnvironment(environment, { ...options, sources: environment.context });
    const { graph, warnings, inputs } = opened;
    const checked = await checkOpenGraph(opened, options.checks);
    return {
      graph,
      warnings,
      checked,
      objects: inputs.sources?.objects ?? [],
      unseen: inputs.sources?.unseen ?? [],
    };
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error;
    return { problems: error.problems.filter(({ severity }) => severity === 'error') };
  }
}

function statusOf({ before, after }: EnvironmentPair): EnvironmentReview['status'] {
  if (!before) return 'new';
  return after ? 'compared' : 'removed';
}

function findingOf(problem: Problem): NewFinding {
  return { ...problem, check: 'references', holder: '', target: '', field: '', at: problem.at ?? {} };
}

/** Other programs name files by their absolute paths, and the temporary folder means nothing to a reader. */
function withoutRoot(problem: Problem, { root }: Checkout): Problem {
  return { ...problem, message: problem.message.replaceAll(root + sep, '') };
}

function noAnswers(): Omit<EnvironmentReview, 'name' | 'status'> {
  return {
    baseProblems: [],
    findings: [],
    fixed: [],
    oldFindings: 0,
    dangers: [],
    restarts: [],
    changes: [],
    notChecked: [],
    graphs: {},
  };
}
