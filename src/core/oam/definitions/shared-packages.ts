import { existsSync, readFileSync } from 'node:fs';
import { compileCue } from '../../cue/compile.js';
import type { CueProgram } from '../../cue/types.js';
import { memoised } from '../../objects/collections.js';
import { packagePath } from '../../objects/package.js';
import { kubePackage } from './kube-packages.js';

const IMPORT_PATH = /^keelson\/([a-z][a-z0-9]*)$/;

const compileShared = memoised((name: string): CueProgram | undefined => {
  const path = packagePath('templates', 'definitions', 'lib', `${name}.cue`);
  if (!existsSync(path)) return undefined;
  return compileCue(readFileSync(path, 'utf8'), { file: `keelson:lib/${name}.cue`, packages: sharedPackage });
});

/** The package `keelson/NAME`, with shapes that built-in definitions share, or `kube/API_VERSION`. */
export function sharedPackage(importPath: string, member: string): CueProgram | undefined {
  const name = IMPORT_PATH.exec(importPath)?.[1];
  return name === undefined ? kubePackage(importPath, member) : compileShared(name);
}
