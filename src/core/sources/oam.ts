import { UserError } from '../objects/errors.js';
import type { YamlDocument } from '../objects/yaml/read.js';
import type { Contribution, SourceFile, SourceOptions } from './types.js';

export interface OamDocument {
  file: SourceFile;
  document: YamlDocument;
  kind: 'appfile' | 'application' | 'oam-support';
}

export type OamContribution = Contribution;

export async function loadOam(
  documents: readonly OamDocument[],
  _options: SourceOptions,
): Promise<OamContribution> {
  const at = documents[0]?.document.origin;
  throw new UserError('Appfiles and Applications are not supported yet.', { code: 'source/unsupported', at });
}
