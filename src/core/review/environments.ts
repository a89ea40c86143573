import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { valueAt } from '../objects/data.js';
import { collectProblems, type Problem, UserError } from '../objects/errors.js';
import { findEnvironments } from '../sources/environments.js';
import type { Environment, SourceOptions } from '../sources/types.js';
import { type Checkout, pathAtBase } from './base/checkout.js';
import { lendIgnoredFiles } from './base/ignored-files.js';
import { FileComparer } from './base/same-files.js';

/** One environment on both sides. A new or removed one is on only one. */
export interface EnvironmentPair {
  readonly name: string;
  readonly before?: Environment;
  readonly after?: Environment;
  /** Why not even the environments of the base could be found. */
  readonly baseProblems: Problem[];
  /** Both sides are rendered from the same files. */
  readonly isUntouched: boolean;
}

/** Finds the environments of the working tree and of the base, and matches them by name. */
export async function pairEnvironments(
  options: SourceOptions,
  checkout: Checkout,
): Promise<EnvironmentPair[]> {
  const current = await findEnvironments(options);
  if (checkout.base.commit) {
    const named = new Set(current.flatMap(({ inputs }) => inputs ?? []));
    await lendIgnoredFiles(checkout.workingRoot, checkout.root, named);
  }
  const baseProblems: Problem[] = [];
  const atBase = optionsAtBase(options, checkout);
  const former = (atBase && (await collectProblems(baseProblems, () => findAtBase(atBase)))) ?? [];

  const files = new FileComparer();
  const isOnlyOne = current.length === 1 && former.length === 1;
  const formerByName = new Map(former.map((environment) => [environment.name, environment]));
  const pairs = current.map((after): EnvironmentPair => {
    const before = isOnlyOne ? former[0] : formerByName.get(after.name);
    const isUntouched = before !== undefined && hasSameInputs(before, after, checkout, files);
    return { name: after.name, before, after, baseProblems, isUntouched };
  });
  const paired = new Set(pairs.map(({ before }) => before));
  const removed = former.filter((before) => !paired.has(before));
  return [
    ...pairs,
    ...removed.map((before) => ({ name: before.name, before, baseProblems, isUntouched: false })),
  ];
}

async function findAtBase(options: SourceOptions): Promise<Environment[]> {
  try {
    return await findEnvironments(options);
  } catch (error) {
    const code = error instanceof UserError && error.code;
    // The environment that --env names is new.
    if (code === 'environment/unknown') return [];
    // The base has nothing that marks it as a project, perhaps because the change adds keelson.yaml.
    if (code === 'source/none' && !options.files?.length) return findAtBase({ ...options, files: ['.'] });
    throw error;
  }
}

/** Leaves out the files that the change adds. Gives undefined if the base has none of the sources. */
function optionsAtBase(options: SourceOptions, checkout: Checkout): SourceOptions | undefined {
  const cwd = pathAtBase(checkout, options.cwd);
  const atBase = (paths: readonly string[] = []): string[] =>
    paths.flatMap((path) => {
      if (path.includes('://')) return [path];
      const former = pathAtBase(checkout, resolve(options.cwd, path));
      if (!existsSync(former)) return [];
      return [isAbsolute(path) || resolve(cwd, path) !== former ? relative(cwd, former) || '.' : path];
    });
  const files = atBase(options.files);
  if (!existsSync(cwd) || (options.files?.length && files.length === 0)) return undefined;
  return {
    ...options,
    cwd,
    files,
    values: atBase(options.values),
    definitions: atBase(options.definitions),
    remotes: checkout.remotes,
    allowEmpty: true,
  };
}

function hasSameInputs(
  before: Environment,
  after: Environment,
  checkout: Checkout,
  files: FileComparer,
): boolean {
  if (!before.inputs || !after.inputs || after.sources.length === 0) return false;
  // The sources that only give the checks their context are not among the inputs.
  if (valueAt(after.context.project.checks?.value, ['context'])) return false;
  const [old, current] = [pathsOf(before), pathsOf(after)];
  return (
    old.size === current.size &&
    [...current].every((path) => {
      const former = pathAtBase(checkout, path);
      return old.has(former) && files.isSame(former, path);
    })
  );
}

/** A change of the project's rules can change the findings, though not the objects. */
function pathsOf({ inputs = [], context }: Environment): Set<string> {
  return new Set([...inputs, ...context.project.rules.map((rule) => resolve(context.cwd, rule))]);
}
