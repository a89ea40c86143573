import { existsSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { listAt, valueAt } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import { readOneDocument } from '../../objects/yaml/read.js';

/** Lists the files that the last synthesis wrote. It has no extension, so that kubectl ignores it. */
export const RECORD_FILE = '.keelson-synth';
const RECORD_VERSION = 1;

export function writeRecord(names: readonly string[]): string {
  const files = names.map((name) => name.replaceAll(sep, '/')).sort();
  const lines = [
    '# The files that `keelson synth` wrote here, and may remove.',
    `version: ${RECORD_VERSION}`,
    'files:',
    ...files.map((file) => `  - ${JSON.stringify(file)}`),
  ];
  return `${lines.join('\n')}\n`;
}

/** The recorded names, relative to the folder. None if it has no record. */
export function readRecord(folder: string): string[] {
  const file = join(folder, RECORD_FILE);
  if (!existsSync(file)) return [];
  const value = readOneDocument(readFileSync(file, 'utf8'), file, 'core')?.value;
  if (valueAt(value, ['version']) !== RECORD_VERSION) {
    throw new UserError(`This record of the last synthesis is not of version ${RECORD_VERSION}.`, {
      code: 'synth/record',
      at: { file },
      next: 'Upgrade Keelson, or delete the record and any manifests beside it that are out of date.',
    });
  }
  return listAt(value, ['files']).map((name) => join(String(name)));
}
