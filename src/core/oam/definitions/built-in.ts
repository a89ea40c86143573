import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packagePath } from '../../objects/package.js';
import { parseCueDefinition } from './cue-file.js';
import { DEFINITION_KINDS, type DefinitionEntry } from './definition.js';

const FOLDERS = { component: 'components', trait: 'traits', policy: 'policies', 'workflow-step': 'steps' };

/** Each file is named after its type, so none is opened until it is used. */
export function builtInEntries(): DefinitionEntry[] {
  return DEFINITION_KINDS.flatMap((kind) => {
    const folder = packagePath('templates', 'definitions', FOLDERS[kind]);
    return readdirSync(folder).map((fileName): DefinitionEntry => {
      const heading = { name: basename(fileName, '.cue'), kind };
      const file = `keelson:${FOLDERS[kind]}/${fileName}`;
      return {
        ...heading,
        source: 'built-in',
        origin: { file },
        parse: () => parseCueDefinition(readFileSync(join(folder, fileName), 'utf8'), heading, file),
      };
    });
  });
}
