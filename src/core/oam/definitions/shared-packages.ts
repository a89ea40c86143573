import { existsSync, readFileSync } from 'node:fs';
import { compileCue } from '../../cue/compile.js';
import type { CompileOptions, CueProgram } from '../../cue/types.js';
import { memoised } from '../../objects/collections.js';
import { packagePath } from '../../objects/package.js';
import type { DefinitionKind } from './definition.js';
import { kubePackage } from './kube-packages.js';

const KEELSON_IMPORT = /^keelson\/([a-z][a-z0-9]*)$/;
const VELA_IMPORT = /^vela\/[a-z]+$/;

/** `name` is the path of a file in templates/definitions, without its extension. */
const compileShared = memoised((name: string): CueProgram | undefined => {
  const path = packagePath('templates', 'definitions', `${name}.cue`);
  if (!existsSync(path)) return undefined;
  return compileCue(readFileSync(path, 'utf8'), { file: `keelson:${name}.cue`, packages: stepPackage });
});

/** The package `keelson/NAME`, with shapes that built-in definitions share, or `kube/API_VERSION`. */
export function sharedPackage(importPath: string, member: string): CueProgram | undefined {
  const name = KEELSON_IMPORT.exec(importPath)?.[1];
  return name === undefined ? kubePackage(importPath, member) : compileShared(`lib/${name}`);
}

/** Those, and the `vela/NAME` packages, whose operations only a workflow can run. */
export function stepPackage(importPath: string, member: string): CueProgram | undefined {
  return VELA_IMPORT.test(importPath) ? compileShared(importPath) : sharedPackage(importPath, member);
}

export function packagesFor(kind: DefinitionKind): CompileOptions['packages'] {
  return kind === 'workflow-step' ? stepPackage : sharedPackage;
}
