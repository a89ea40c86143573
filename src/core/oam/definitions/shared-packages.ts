import { existsSync, readFileSync } from 'node:fs';
import { compileCue } from '../../cue/compile.js';
import type { CueProgram } from '../../cue/types.js';
import { packagePath } from '../../objects/package.js';

const IMPORT_PATH = /^keelson\/([a-z][a-z0-9]*)$/;

const parsed = new Map<string, CueProgram>();

/** The package `keelson/NAME`, which holds shapes that several built-in definitions share. */
export function sharedPackage(importPath: string): CueProgram | undefined {
  const name = IMPORT_PATH.exec(importPath)?.[1];
  if (name === undefined) return undefined;
  if (!parsed.has(name)) {
    const path = packagePath('templates', 'definitions', 'lib', `${name}.cue`);
    if (!existsSync(path)) return undefined;
    const options = { file: `keelson:lib/${name}.cue`, packages: sharedPackage };
    parsed.set(name, compileCue(readFileSync(path, 'utf8'), options));
  }
  return parsed.get(name);
}
