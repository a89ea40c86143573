import { lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { packagePath } from '../objects/package.js';
import { makeOutputFolder } from './output/folder.js';

export const STARTERS = ['constructs', 'appfile', 'devfile'] as const;

/** The templates use this in place of the app's name, so that they are valid files themselves. */
const PLACEHOLDER = 'my-app';
/** Short enough for the suffixes that generated objects add. */
const APP_NAME = /^[a-z]([a-z\d-]{0,38}[a-z\d])?$/;
const YAML_WORD = /^(y|n|yes|no|on|off|true|false|null)$/;

interface InitOptions {
  starter: (typeof STARTERS)[number];
  cwd: string;
  folder: string;
  /** Default: the folder's name. */
  name?: string;
}

/** Writes a starter project. If any of its files exists, it writes none. */
export function initProject({ starter, cwd, folder, name: given }: InitOptions): {
  name: string;
  files: string[];
} {
  const name = given ?? nameFrom(basename(resolve(cwd, folder)));
  if (!isAppName(name)) {
    throw new UserError(`"${name}" cannot be an app's name.`, {
      code: 'init/name',
      next: 'Use up to 40 lower-case letters, digits and hyphens, starting with a letter, and no YAML word such as "no".',
    });
  }
  const templates = packagePath('templates', 'init', starter);
  const files = readdirSync(templates).map((file) => join(folder, file));
  throwIfErrors(
    files.filter((file) => lstatSync(resolve(cwd, file), { throwIfNoEntry: false })).map(alreadyThere),
  );
  makeOutputFolder(resolve(cwd, folder));
  for (const file of files) {
    const text = readFileSync(join(templates, basename(file)), 'utf8').replaceAll(PLACEHOLDER, name);
    writeFileSync(resolve(cwd, file), text, { flag: 'wx' });
  }
  return { name, files };
}

function isAppName(name: string): boolean {
  return APP_NAME.test(name) && !YAML_WORD.test(name);
}

function nameFrom(folderName: string): string {
  const name = (folderName.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-');
  return isAppName(name) ? name : PLACEHOLDER;
}

function alreadyThere(file: string): Problem {
  return {
    severity: 'error',
    code: 'init/exists',
    message: 'This file exists, so nothing was written.',
    at: { file },
    next: 'Move it away, or start in another folder with -o.',
  };
}
