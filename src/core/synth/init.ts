import { lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { packagePath } from '../objects/package.js';
import { makeOutputFolder } from './output/folder.js';

export const STARTERS = ['constructs', 'appfile', 'devfile'] as const;

/** The templates use this in place of the app's name, so that they are valid files themselves. */
const PLACEHOLDER = 'my-app';
/** Short enough for the suffixes that generated objects add. */
const APP_NAME = /^[a-z]([a-z\d-]{0,38}[a-z\d])?$/;
const YAML_WORD = /^(y|n|yes|no|on|off|true|false|null)$/;

export interface StarterFile {
  /** Relative to the project's folder. */
  path: string;
  content: Buffer;
  isExecutable?: boolean;
}

interface Place {
  cwd: string;
  folder: string;
}

/** The given name, or else one that is made from the folder's. */
export function projectName(given: string | undefined, { cwd, folder }: Place): string {
  const name = given ?? nameFrom(basename(resolve(cwd, folder)));
  if (isAppName(name)) return name;
  throw new UserError(`"${name}" cannot be an app's name.`, {
    code: 'init/name',
    next: 'Use up to 40 lower-case letters, digits and hyphens, starting with a letter, and no YAML word such as "no".',
  });
}

export function builtInStarter(starter: (typeof STARTERS)[number], name: string): StarterFile[] {
  const templates = packagePath('templates', 'init', starter);
  return readdirSync(templates).map((path) => {
    const text = readFileSync(join(templates, path), 'utf8').replaceAll(PLACEHOLDER, name);
    return { path, content: Buffer.from(text) };
  });
}

/** Writes a starter project, and gives the paths. If any of its files exists, it writes none. */
export function writeProject(files: readonly StarterFile[], { cwd, folder }: Place): string[] {
  const paths = files.map(({ path }) => join(folder, path));
  throwIfErrors(
    paths.filter((path) => lstatSync(resolve(cwd, path), { throwIfNoEntry: false })).map(alreadyThere),
  );
  for (const { path, content, isExecutable } of files) {
    const file = resolve(cwd, folder, path);
    makeOutputFolder(dirname(file));
    writeFileSync(file, content, { flag: 'wx', mode: isExecutable ? 0o777 : 0o666 });
  }
  return paths;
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
