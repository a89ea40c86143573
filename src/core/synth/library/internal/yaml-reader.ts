import { type Problem, UserError } from '../../../objects/errors.js';
import { readDocuments } from '../../../objects/yaml/read.js';
import { warnAt } from './diagnostics.js';

/** The documents of a stream. As in cdk8s, an empty map or list counts as an empty document and is left out. */
export function parseStream(text: string, file: string): unknown[] {
  const warnings: Problem[] = [];
  try {
    const values = readDocuments(text, file, 'kubectl', warnings).map(({ value }) => value);
    for (const { at = { file }, ...warning } of warnings) warnAt(at, warning);
    return values.filter((value) => typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // An app that runs without the CLI shows only the message, so the message names the place too.
    throw new UserError(`${file}:${error.at?.line}: ${error.message}`, error);
  }
}
