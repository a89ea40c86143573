import pLimit from 'p-limit';
import { collectProblems, type Problem, ProblemsError } from '../objects/errors.js';
import { parseDocument, readNamed, type Surroundings, type Text } from './flatten/documents.js';
import { type FlattenOptions, flatten } from './flatten/flatten.js';
import type { Devfile } from './model/devfile.js';
import { checkPods } from './render/check.js';
import { Report } from './report.js';

const FILES_AT_ONCE = 16;

/**
 * The problems of several devfiles and of what they import. One in a shared parent comes once.
 * A name that cannot be read is unusable input: it is thrown, together with all that was found.
 */
export async function validateAll(
  names: readonly string[],
  surroundings: Surroundings,
  options: FlattenOptions = {},
): Promise<Problem[]> {
  const results = await pLimit(FILES_AT_ONCE).map(names, async (name) => {
    const unreadable: Problem[] = [];
    const text = await collectProblems(unreadable, () => readNamed(name, surroundings));
    return { unreadable, problems: text ? await validate(text, options) : [] };
  });
  const all = results.flatMap(({ unreadable, problems }) => [...unreadable, ...problems]);
  const distinct = [...new Map(all.map((problem) => [JSON.stringify(problem), problem])).values()];
  const [unusable] = results.flatMap(({ unreadable }) => unreadable);
  if (unusable) throw new ProblemsError(unusable, distinct);
  return distinct;
}

async function validate(text: Text, options: FlattenOptions): Promise<Problem[]> {
  const problems: Problem[] = [];
  const flattened = await collectProblems(problems, () => flatten(parseDocument(text), options));
  return flattened ? [...flattened.warnings, ...obstaclesToRunning(flattened.devfile)] : problems;
}

/** The specification allows these, so they are warnings here, though rendering refuses most. */
function obstaclesToRunning(devfile: Devfile): Problem[] {
  const report = new Report();
  checkPods(devfile, report);
  return report.problems.map((problem) => ({ ...problem, severity: 'warning' }));
}
