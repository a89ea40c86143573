import { collectProblems, type Problem, ProblemsError } from '../objects/errors.js';
import { parseDocument, readNamed, type Surroundings, type Text } from './flatten/documents.js';
import { type FlattenOptions, flatten } from './flatten/flatten.js';

/**
 * The problems of several devfiles and of what they import. One in a shared parent comes once.
 * A name that cannot be read is unusable input: it is thrown, together with all that was found.
 */
export async function validateAll(
  names: readonly string[],
  surroundings: Surroundings,
  options: FlattenOptions = {},
): Promise<Problem[]> {
  const unreadable: Problem[] = [];
  const found = new Map<string, Problem>();
  for (const name of names) {
    const text = await collectProblems(unreadable, () => readNamed(name, surroundings));
    for (const problem of text ? await validate(text, options) : [])
      found.set(JSON.stringify(problem), problem);
  }
  const [first] = unreadable;
  if (first) throw new ProblemsError(first, [...unreadable, ...found.values()]);
  return [...found.values()];
}

async function validate(text: Text, options: FlattenOptions): Promise<Problem[]> {
  const problems: Problem[] = [];
  const flattened = await collectProblems(problems, () => flatten(parseDocument(text), options));
  return flattened?.warnings ?? problems;
}
