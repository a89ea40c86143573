import { type Problem, throwIfErrors } from '../../objects/errors.js';
import { checkSchema } from '../content/check.js';
import { dropEmptyFields, fillDefaults } from '../content/tidy.js';
import { type Devfile, devfile as devfileShape } from '../model/devfile.js';
import { LATEST_VERSION, type SchemaVersion, schemaVersionOf } from '../model/editions.js';
import { isIn } from '../model/inspect.js';
import { at, supply } from '../places.js';
import { Report } from '../report.js';
import { checkRules } from '../rules/index.js';
import type { Document } from './documents.js';
import { ImportResolver, type Supplied } from './imports.js';
import { Reader, type ReaderOptions } from './reader.js';
import { inlineManifests, rebaseDockerfiles } from './uris.js';
import { Substitution } from './variables.js';

export interface FlattenOptions extends ReaderOptions, Supplied {
  /** These win over the devfile's own variables, and may add names. */
  variables?: Readonly<Record<string, string>>;
  /** The result will be written out, so all that it inherits must fit its own schemaVersion. */
  standalone?: boolean;
}

export interface Flattened {
  devfile: Devfile;
  warnings: Problem[];
  /** Absolute paths of the local files that it refers to. */
  inputs: string[];
}

/** A devfile with its parents, plugins, defaults, manifests and variables in place. Throws all its errors. */
export async function flatten(main: Document, options: FlattenOptions = {}): Promise<Flattened> {
  const report = new Report();
  const reader = new Reader(options);
  const devfile = await assemble(main, options, reader, report);
  const problems = inReadingOrder(report.problems);
  throwIfErrors(problems);
  if (!devfile) throw new Error('Flattening stopped without reporting why.');
  return { devfile, warnings: problems, inputs: reader.inputs };
}

async function assemble(
  main: Document,
  options: FlattenOptions,
  reader: Reader,
  report: Report,
): Promise<Devfile | undefined> {
  const imports = new ImportResolver(reader, report);
  const devfile = await imports.resolveMain(main, options);
  if (!devfile) return undefined;
  const version = schemaVersionOf(devfile.schemaVersion) ?? LATEST_VERSION;
  const hasChanged = dropEmptyFields(devfile) || imports.hasInherited;
  if (hasChanged && !checkResult(devfile, version, options, report)) return undefined;
  fillDefaults(devfile, version);
  const substitution = substitutionFor(devfile, version, options.variables ?? {}, report);
  substitution?.applyTo(devfile);
  await inlineManifests(devfile, { reader, report, substitution });
  rebaseDockerfiles(devfile, main.location);
  substitution?.finish(report);
  if (devfile.variables) dropEmptyFields(devfile);
  checkRules(devfile, report);
  return devfile;
}

/** Sound files can add up to an unsound one, as when an override switches to a member and leaves it incomplete. */
function checkResult(
  devfile: Devfile,
  version: SchemaVersion,
  options: FlattenOptions,
  report: Report,
): boolean {
  const { problems } = checkSchema(devfile, devfileShape, version);
  const isFromOtherVersion = ({ code }: Problem): boolean => code === 'devfile/not-in-version';
  const severity = options.standalone ? 'error' : 'warning';
  const next = `It is inherited, and is not valid in ${version}. Change it here, or change the child's schemaVersion.`;
  report.addAll(
    problems.map((problem) => (isFromOtherVersion(problem) ? { ...problem, severity, next } : problem)),
  );
  return problems.every(isFromOtherVersion);
}

function substitutionFor(
  devfile: Devfile,
  version: SchemaVersion,
  given: Readonly<Record<string, string>>,
  report: Report,
): Substitution | undefined {
  const assignments = Object.entries(given);
  if (!isIn(version, devfileShape.fields.variables)) {
    if (assignments.length === 0) return undefined;
    const message = `Schema version ${version} has no variables, so those that were passed have no effect.`;
    const next = 'Set schemaVersion to 2.1.0 or later.';
    report.warn('not-in-version', { message, at: at(devfile, 'schemaVersion'), next });
    return undefined;
  }
  for (const [name, value] of assignments) {
    devfile.variables ??= {};
    supply(devfile.variables, name, value, '--var');
  }
  return new Substitution(devfile.variables ?? {});
}

function inReadingOrder(problems: readonly Problem[]): Problem[] {
  const files = [...new Set(problems.map(({ at }) => at?.file))];
  const rank = new Map(files.map((file, index) => [file, index]));
  const fileOf = ({ at }: Problem): number => rank.get(at?.file) ?? 0;
  const lineOf = ({ at }: Problem): number => at?.line ?? 0;
  const columnOf = ({ at }: Problem): number => at?.column ?? 0;
  return problems.toSorted(
    (a, b) => fileOf(a) - fileOf(b) || lineOf(a) - lineOf(b) || columnOf(a) - columnOf(b),
  );
}
