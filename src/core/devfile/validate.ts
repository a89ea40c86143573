import pLimit from 'p-limit';
import { uniqueBy } from '../objects/collections.js';
import { collectProblems, type Problem, UserError } from '../objects/errors.js';
import { parseDocument, type ReadContext, readNamed, type Text } from './flatten/documents.js';
import { assemble, type FlattenOptions } from './flatten/flatten.js';
import { Reader } from './flatten/reader.js';
import type { Devfile } from './model/devfile.js';
import { checkPods } from './render/check.js';
import { Report } from './report.js';

const FILES_AT_ONCE = 16;

export interface Validation {
  problems: Problem[];
  /** False if a schema error or an unreadable import stopped the rules from being checked. */
  isComplete: boolean;
}

/**
 * Validates several devfiles and their imports. A problem in a shared parent is reported once.
 * If a named file cannot be read, this throws that error together with all the other problems.
 */
export async function validateAll(
  names: readonly string[],
  context: ReadContext,
  options: FlattenOptions = {},
): Promise<Validation> {
  const unreadable: Problem[] = [];
  const texts = await pLimit(FILES_AT_ONCE).map(names, (name) =>
    collectProblems(unreadable, () => readNamed(name, context)),
  );
  const results = await pLimit(FILES_AT_ONCE).map(
    texts.filter((text) => text !== undefined),
    (text) => validate(text, options),
  );
  const all = [...unreadable, ...results.flatMap(({ problems }) => problems)];
  const problems = uniqueBy(all, JSON.stringify);
  if (unreadable[0]) throw new UserError(unreadable[0].message, { ...unreadable[0], problems });
  return { problems, isComplete: results.every(({ isComplete }) => isComplete) };
}

async function validate(text: Text, options: FlattenOptions): Promise<Validation> {
  const report = new Report();
  const devfile = await collectProblems(report.problems, () =>
    assemble(parseDocument(text), options, new Reader(options), report),
  );
  if (devfile) report.addAll(obstaclesToRunning(devfile));
  return { problems: report.inReadingOrder(), isComplete: devfile !== undefined };
}

/** The specification allows these problems, so validation only warns. Rendering refuses most of them. */
function obstaclesToRunning(devfile: Devfile): Problem[] {
  const report = new Report();
  checkPods(devfile, report);
  return report.problems.map((problem) => ({ ...problem, severity: 'warning' }));
}
