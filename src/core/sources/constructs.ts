import { UserError } from '../objects/errors.js';
import type { FoundFile } from './files.js';
import type { Contribution, SourceOptions } from './types.js';

export async function loadConstructApp(entry: FoundFile, _options: SourceOptions): Promise<Contribution> {
  throw new UserError('Construct apps are not supported yet.', {
    code: 'source/unsupported',
    at: { file: entry.name },
  });
}
