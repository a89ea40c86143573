import { existsSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unreadable } from '../objects/text.js';

export const STDIN = '-';
export const PROJECT_FILE = 'keelson.yaml';

const CODE_FILE = /\.[cm]?[jt]s$/;
const DATA_FILE = /\.(ya?ml|json)$|^Appfile$/i;
const DOT_DEVFILE = /^\.devfile\.ya?ml$/;
/** Well-known files of other tools. Some are JSON with comments, and a Compose file can pass for an Appfile. */
const FOREIGN_FILE =
  /^((docker-)?compose(\..+)?\.ya?ml|[jt]sconfig(\..+)?\.json|package(-lock)?\.json|kustomization\.ya?ml)$/;

export interface FoundFile {
  readonly name: string;
  readonly path: string;
}

/** What a `-f` argument stands for. */
export type Target =
  | { kind: 'constructs'; entry: FoundFile }
  | { kind: 'file'; file: FoundFile }
  | { kind: 'folder'; folder: FoundFile; files: FoundFile[]; passedOver: string[] };

export function inspectTarget(name: string, cwd: string): Target {
  const found = { name, path: resolve(cwd, name) };
  if (!statOf(found).isDirectory()) {
    const isApp = CODE_FILE.test(name) || /(^|[\\/])cdk8s\.yaml$/.test(name);
    return isApp ? { kind: 'constructs', entry: found } : { kind: 'file', file: found };
  }
  if (existsSync(join(found.path, 'cdk8s.yaml'))) {
    return { kind: 'constructs', entry: child(found, 'cdk8s.yaml') };
  }
  const target: Target = { kind: 'folder', folder: found, files: [], passedOver: [] };
  scan(found, target, new Set());
  return target;
}

function scan(
  folder: FoundFile,
  into: { files: FoundFile[]; passedOver: string[] },
  seen: Set<string>,
): void {
  // Links may lead back to a folder that was already read.
  const realPath = realpathSync(folder.path);
  if (seen.has(realPath)) return;
  seen.add(realPath);
  for (const name of namesIn(folder)) {
    if ((name.startsWith('.') && !DOT_DEVFILE.test(name)) || name === 'node_modules') continue;
    const entry = child(folder, name);
    if (statSync(entry.path, { throwIfNoEntry: false })?.isDirectory()) scan(entry, into, seen);
    else if (FOREIGN_FILE.test(name)) into.passedOver.push(entry.name);
    else if (DATA_FILE.test(name) && name !== PROJECT_FILE) into.files.push(entry);
  }
}

function child(folder: FoundFile, name: string): FoundFile {
  return { name: join(folder.name, name), path: join(folder.path, name) };
}

function statOf(file: FoundFile): Stats {
  try {
    return statSync(file.path);
  } catch (error) {
    throw unreadable(file.name, error);
  }
}

function namesIn(folder: FoundFile): string[] {
  try {
    return readdirSync(folder.path).sort();
  } catch (error) {
    throw unreadable(folder.name, error);
  }
}
