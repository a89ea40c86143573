import { existsSync, readFileSync } from 'node:fs';
import { compileCue } from '../../cue/compile.js';
import type { CueProgram } from '../../cue/types.js';
import { memoised } from '../../objects/collections.js';
import { packagePath } from '../../objects/package.js';

const IMPORT_PATH = /^keelson\/([a-z][a-z0-9]*)$/;

const compileShared = memoised((name: string): CueProgram | undefined => {
  const path = packagePath('templates', 'definitions', 'lib', `${name}.cue`);
  if (!existsSync(path)) return undefined;
  return compileCue(readFileSync(path, 'utf8'), { file: `keelson:lib/${name}.cue`, packages: sharedPackage });
});

/** The package `keelson/NAME`, which holds shapes that several built-in definitions share. */
export function sharedPackage(importPath: string): CueProgram | undefined {
  const name = IMPORT_PATH.exec(importPath)?.[1];
  return name === undefined ? undefined : compileShared(name);
}
