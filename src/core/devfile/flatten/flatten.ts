import { type Problem, throwIfErrors } from '../../objects/errors.js';
import { checkSchema } from '../content/check.js';
import { dropEmptyFields, fillDefaults } from '../content/tidy.js';
import { type Devfile, devfile as devfileShape } from '../model/devfile.js';
import { LATEST_VERSION, type SchemaVersion, schemaVersionOf } from '../model/editions.js';
import { isIn } from '../model/inspect.js';
import { at, setGenerated } from '../places.js';
import { Report } from '../report.js';
import { checkRules } from '../rules/index.js';
import type { Document } from './documents.js';
import { ImportResolver } from './imports.js';
import { inlineManifests } from './inline.js';
import { Reader, type ReaderOptions } from './reader.js';
import type { SuppliedFiles } from './references.js';
import { rebaseDockerfiles } from './uris.js';
import { Substitution } from './variables.js';

export interface FlattenOptions extends ReaderOptions, SuppliedFiles {
  /** These override the devfile's own variables, and may add new ones. */
  variables?: Readonly<Record<string, string>>;
  /** True if the result will be saved. Everything that it inherits must then be valid in its own schemaVersion. */
  standalone?: boolean;
}

export interface Flattened {
  devfile: Devfile;
  warnings: Problem[];
  /** Absolute paths of the local files that it refers to. */
  inputs: string[];
}

/** Resolves a devfile's parents, plugins, defaults, manifests and variables. Throws all its errors together. */
export async function flatten(main: Document, options: FlattenOptions = {}): Promise<Flattened> {
  const report = new Report();
  const reader = new Reader(options);
  const devfile = await assemble(main, options, reader, report);
  const problems = report.inReadingOrder();
  throwIfErrors(problems);
  if (!devfile) throw new Error('Flattening stopped without reporting why.');
  return { devfile, warnings: problems, inputs: reader.inputs };
}

/** Reports errors instead of throwing them. Returns undefined if an error stopped the rules from being checked. */
export async function assemble(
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

/** Valid files can merge into an invalid one, as when an override selects another member and leaves it incomplete. */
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
  // A parent with a newer version is reported once, not once for each newer field.
  const hasNewerImport = report.problems.some(({ code }) => code === 'devfile/newer-import');
  for (const problem of problems) {
    if (!isFromOtherVersion(problem)) report.problems.push(problem);
    else if (!hasNewerImport) report.problems.push({ ...problem, severity, next });
  }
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
    setGenerated(devfile.variables, name, value, '--var');
  }
  return new Substitution(devfile.variables ?? {});
}
