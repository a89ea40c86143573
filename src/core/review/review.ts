import { existsSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { concurrently } from '../objects/concurrency.js';
import { type Problem, UserError } from '../objects/errors.js';
import { render } from '../sources/render.js';
import { type Checkout, checkOutBase } from './base/checkout.js';
import { compareSides } from './compare.js';
import { withoutCopiedSecrets } from './copied-secrets.js';
import { type EnvironmentPair, pairEnvironments } from './environments.js';
import { openSide, type SideOptions } from './sides.js';
import type { EnvironmentReview, NewFinding, Review } from './types.js';

export interface ReviewOptions extends Omit<SideOptions, 'checks'> {
  /** A git ref, or the folder of another checkout. */
  base: string;
  /** Patterns of fields to fold, besides the built-in ones and those of `keelson.yaml`. */
  fold?: readonly string[];
  /** Files and folders of CustomResourceDefinitions to check custom resources against. */
  crds?: readonly string[];
}

/** Compares the working tree with a base in each environment. It changes no file and needs no cluster. */
export async function reviewChange(given: ReviewOptions): Promise<Review> {
  const { cwd, files, offline, kubernetesVersion } = given.sources;
  if (files?.includes('-')) {
    throw new UserError('Standard input has no earlier version to compare with.', {
      code: 'usage',
      next: 'Give -f the files, the chart or the kustomization itself.',
    });
  }
  const definitions = given.crds && (await render({ files: given.crds, cwd, offline }));
  // Rules and definitions that the flags name are not under review, so the working tree's copies are used for both
  // sides.
  const options = {
    ...given,
    checks: { kubernetesVersion, crds: definitions?.objects.map(({ object }) => object) },
    rules: given.rules?.map((rule) => (existsSync(resolve(cwd, rule)) ? resolve(cwd, rule) : rule)),
  };
  const checkout = await checkOutBase(options.base, cwd);
  try {
    const pairs = await pairEnvironments({ ...options.sources, findRandomFields: true }, checkout);
    const environments = await concurrently(pairs, (pair) => reviewEnvironment(pair, options, checkout));
    return { base: checkout.base, prefix: checkout.prefix, environments };
  } finally {
    checkout.dispose();
  }
}

async function reviewEnvironment(
  pair: EnvironmentPair,
  options: ReviewOptions & SideOptions,
  checkout: Checkout,
): Promise<EnvironmentReview> {
  const { name } = pair;
  if (pair.isUntouched)
    return { ...noAnswers(), name, status: 'skipped', warnings: [...(pair.after?.warnings ?? [])] };
  const [before, after] = await Promise.all([openSide(pair.before, options), openSide(pair.after, options)]);
  if ('problems' in after) {
    return { ...noAnswers(), name, status: 'broken', findings: after.problems.map(findingOf) };
  }
  const { warnings } = after;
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
      warnings,
      graphs,
    };
  }
  const graphs = { before: pair.before && before.graph, after: pair.after && after.graph };
  return {
    ...withoutCopiedSecrets(compareSides(before, after, fold), [before, after]),
    name,
    status: statusOf(pair),
    baseProblems: [],
    warnings,
    graphs,
  };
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
    warnings: [],
    graphs: {},
  };
}
