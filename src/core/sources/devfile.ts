import { UserError } from '../objects/errors.js';
import type { Contribution, SourceFile, SourceOptions } from './types.js';

export async function loadDevfile(file: SourceFile, _options: SourceOptions): Promise<Contribution> {
  throw new UserError('Devfiles are not supported yet.', {
    code: 'source/unsupported',
    at: { file: file.name },
  });
}
