import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isMap, stringAt } from '../../objects/data.js';
import { type Problem, throwIfErrors } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import type { Origin } from '../../objects/origin.js';
import { packagePath } from '../../objects/package.js';
import { readOneDocument } from '../../objects/yaml/read.js';
import { readLocation } from '../location.js';
import type { AppFile } from '../output/file.js';
import { VALIDATION_JOB_FILE, type ValidationJob, type ValidationPlugin } from './channel.js';
import type { Cdk8sConfig, ConstructApp } from './config.js';
import { execute, problemsIn, type RunContext } from './process.js';

const FIELD = 'validations';
const HOW_TO_SKIP = 'To go on without validation, set CDK8S_VALIDATE=false.';

/** Finds the plugins that `cdk8s.yaml` lists. A missing plugin is an error, because Keelson installs nothing. */
export function findValidations({ config, folder }: ConstructApp): ValidationPlugin[] {
  if (!config) return [];
  const problems: Problem[] = [];
  const plugins = entriesOf(config, folder).flatMap((entry, index): ValidationPlugin[] => {
    const [name, version, className] = ['package', 'version', 'class'].map((field) =>
      stringAt(entry, [field]),
    );
    if (!isMap(entry) || !name || !className) {
      throw config.error([FIELD, index], 'A validation needs a package and a class.', 'Add them.');
    }
    const path = findPackage(name, [folder, join(pluginsFolder(config, folder), name, version ?? '')]);
    if (path) return [{ name, version, className, path, properties: entry.properties ?? {} }];
    const next = `Run \`npm install --save-dev ${version ? `${name}@${version}` : name}\`. ${HOW_TO_SKIP}`;
    problems.push(...config.error([FIELD, index], `The validation ${name} is not installed.`, next).problems);
    return [];
  });
  throwIfErrors(problems);
  return plugins;
}

function entriesOf(config: Cdk8sConfig, folder: string): unknown[] {
  const given = config.value([FIELD]) ?? [];
  const entries =
    typeof given === 'string' ? readOneDocument(readLocation(given, folder), given, 'core')?.value : given;
  if (Array.isArray(entries)) return entries;
  throw config.error(
    [FIELD],
    'This is not a list of validations.',
    'Give a list, or the path or URL of one.',
  );
}

/** Where cdk8s-cli installs plugins. */
function pluginsFolder(config: Cdk8sConfig, folder: string): string {
  return resolve(folder, config.text('pluginsDirectory') ?? join(homedir(), '.cdk8s', 'plugins'));
}

function findPackage(name: string, paths: string[]): string | undefined {
  try {
    return createRequire(import.meta.url).resolve(name, { paths });
  } catch {
    return undefined;
  }
}

/** Runs the plugins on copies of the manifests. Throws if a plugin fails, and otherwise returns the warnings. */
export async function runValidations(
  plugins: ValidationPlugin[],
  files: readonly AppFile[],
  app: ConstructApp,
  context: RunContext,
): Promise<Problem[]> {
  if (plugins.length === 0) return [];
  const job: ValidationJob = { plugins, manifests: [] };
  for (const [index, { name, content, documents }] of files.entries()) {
    if (documents.length === 0) continue;
    const path = join(context.runFolder, 'validated', `${index}`, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    const origins = documents.map(({ value, origin }): [string, Origin] => [
      stringAt(value, ['metadata', 'name']) ?? '',
      origin,
    ]);
    job.manifests.push({ path, origins });
  }
  writeFileSync(join(context.runFolder, VALIDATION_JOB_FILE), stringifyJson(job));
  const validator = { ...app, start: { script: packagePath('lib', 'library', 'validate.cjs') } };
  const events = await execute(validator, context, {});
  const violations = events.flatMap((event) => (event.type === 'violation' ? [event.problem] : []));
  const problems = violations.map((problem) => ({ ...problem, at: problem.at ?? context.shown() }));
  throwIfErrors(problems);
  return [...problems, ...problemsIn(events, 'warning', context)];
}
