import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { DEVFILE_NAMES } from '../devfile/conventions.js';
import { UserError } from '../objects/errors.js';
import { CONFIG_FILE, ENTRY_FILE } from '../synth/conventions.js';

export const STDIN = '-';
export const PROJECT_FILE = 'keelson.yaml';
export const PROJECT_FILE_NAMES = [PROJECT_FILE, 'keelson.yml'];
export const APPFILE_NAMES = ['vela.yaml', 'vela.json', 'Appfile'];
export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
export const CHART_FILE = 'Chart.yaml';

/** Also `keelson.prod.yaml` and its like, which count only when `-f` names them. */
const ANY_PROJECT_FILE = /^keelson(\.(?!k8s\.)[\w-]+)?\.ya?ml$/i;

/** Files that mark a folder as holding an app. Of the names in one row, only the first that exists counts. */
const CONVENTIONAL_SOURCES = [APPFILE_NAMES, [CONFIG_FILE, ENTRY_FILE], DEVFILE_NAMES];
/** With one of these, and none of the above, the folder itself is the source. */
const FOLDER_MARKS = [...KUSTOMIZATION_NAMES, CHART_FILE, '.git', ...PROJECT_FILE_NAMES];

/** The project file that a `-f` argument names, or that its folder holds. */
export function findProjectFile(name: string, cwd: string): string | undefined {
  if (ANY_PROJECT_FILE.test(basename(name))) return name;
  return PROJECT_FILE_NAMES.map((file) => join(name, file)).find((file) => existsSync(resolve(cwd, file)));
}

/** The one source that a folder holds under a conventional name. */
export function findConventionalSource(folder: string, cwd: string): string | undefined {
  const found = CONVENTIONAL_SOURCES.flatMap((names) => {
    return names.map((name) => join(folder, name)).find((file) => existsSync(resolve(cwd, file))) ?? [];
  });
  if (found.length < 2) return found[0];
  const where = folder === '.' ? 'this folder' : folder;
  throw new UserError(`There are several sources in ${where}: ${found.join(', ')}.`, {
    code: 'source/ambiguous',
    next: `Choose with ${found.map((file) => `-f ${file}`).join(' or ')}, or list sources in ${PROJECT_FILE}.`,
  });
}

/** Whether a folder is a kustomization, a chart, or the root of a repository or project. */
export function isSourceFolder(folder: string, cwd: string): boolean {
  return FOLDER_MARKS.some((name) => existsSync(resolve(cwd, folder, name)));
}
