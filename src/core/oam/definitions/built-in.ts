import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packagePath } from '../../objects/package.js';
import { parseCueDefinition } from './cue-file.js';
import type { DefinitionEntry } from './definition.js';
import { sharedPackage } from './shared-packages.js';

/** Each file is named after its type, so none is opened until it is used. */
export function builtInEntries(): DefinitionEntry[] {
  return (['component', 'trait'] as const).flatMap((kind) => {
    const folder = packagePath('templates', 'definitions', `${kind}s`);
    return readdirSync(folder).map((fileName): DefinitionEntry => {
      const heading = { name: basename(fileName, '.cue'), kind };
      const options = { file: `keelson:${kind}s/${fileName}`, packages: sharedPackage };
      return {
        ...heading,
        source: 'built-in',
        origin: { file: options.file },
        parse: () => parseCueDefinition(readFileSync(join(folder, fileName), 'utf8'), heading, options),
      };
    });
  });
}
