import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from '../support/cli.js';

export const DEFINITIONS = join(ROOT, 'templates/definitions');

/** The `cue` program takes an import path without a dot for the standard library. */
export function readForCue(file: string) {
  return readFileSync(join(DEFINITIONS, file), 'utf8').replaceAll('"keelson/', '"keelson.test/');
}

/** Makes `folder` a CUE module in which the `cue` program finds the shared packages. */
export function writeCueModule(folder: string) {
  mkdirSync(join(folder, 'cue.mod'));
  writeFileSync(join(folder, 'cue.mod/module.cue'), 'module: "keelson.test"\nlanguage: version: "v0.14.0"');
  for (const file of readdirSync(join(DEFINITIONS, 'lib'))) {
    const name = basename(file, '.cue');
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, file), readForCue(`lib/${file}`));
  }
}
