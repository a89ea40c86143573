import { type Dirent, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isFolder as leadsToFolder } from '../objects/folders.js';
import { PROJECT_FILE_NAMES } from '../project/conventions.js';
import type { Exclusion } from '../project/types.js';
import { CONFIG_FILE, ENTRY_FILE } from '../synth/conventions.js';
import { RECORD_FILE, readRecord } from '../synth/output/record.js';
import type { PassedOver } from './passed-over.js';
import { childrenOf, isInside, repositoryRoot } from './paths.js';
import { kindOfPath } from './registry.js';
import type { Entry, Source } from './types.js';

const DATA_FILE = /\.(ya?ml|json)$|^Appfile$/i;
const DOT_DEVFILE = /^\.devfile\.ya?ml$/;
/** Well-known files of other tools. Some are JSON with comments, and a Compose file can pass for an Appfile. */
const FOREIGN_FILE = /^((docker-)?compose(\..+)?\.ya?ml|[jt]sconfig(\..+)?\.json|package(-lock)?\.json)$/;

export interface Scan {
  /** Folders that are sources, such as charts. */
  folders: Source[];
  /** The YAML and JSON files outside such folders. */
  files: Entry[];
  /** Those inside them. */
  enclosed: Entry[];
  passedOver: PassedOver[];
}

/** Lists what could be a source below a folder. What synthesis wrote counts only if it wrote to this very folder. */
export async function scanFolder(root: Entry, exclusions: readonly Exclusion[]): Promise<Scan> {
  const scan: Scan = { folders: [], files: [], enclosed: [], passedOver: [] };
  const isExcluded = await excluding(exclusions);
  const ignored = await ignoredByGit(root.path);
  const synthesized = new Set<string>();
  const visited = new Set<string>();

  function visitFolder(folder: Entry, isEnclosed: boolean): void {
    // Links may lead back to a folder that was already read.
    const realPath = realpathSync(folder.path);
    if (visited.has(realPath)) return;
    visited.add(realPath);
    const kind = kindOfPath(folder.path, true);
    const isSource = kind !== undefined && !kind.runsCode;
    if (isSource) scan.folders.push({ ...folder, kind, documents: [], isScanned: true });

    const children = childrenOf(folder);
    const names = children.map(({ name }) => name);
    if (folder !== root && names.includes(RECORD_FILE)) {
      for (const name of readRecord(folder.path)) synthesized.add(join(folder.path, name));
      scan.passedOver.push({ ...folder, reason: 'output' });
    }
    const app = appAmong(names, folder === root);
    for (const child of children.filter(({ name }) => !isHidden(name))) {
      const entry = { name: join(folder.name, child.name), path: join(folder.path, child.name) };
      if (child.name === app) scan.passedOver.push({ ...entry, reason: 'app' });
      else visit(entry, child, isEnclosed || isSource);
    }
  }

  function visit(entry: Entry, child: Dirent, isEnclosed: boolean): void {
    const isFolder = child.isSymbolicLink() ? leadsToFolder(entry.path) : child.isDirectory();
    const isData = DATA_FILE.test(child.name) && !PROJECT_FILE_NAMES.includes(child.name);
    if (!(isFolder || isData) || synthesized.has(entry.path) || isExcluded(entry.path, isFolder)) return;
    if (ignored.has(entry.path)) scan.passedOver.push({ ...entry, reason: 'ignored' });
    else if (isFolder) visitFolder(entry, isEnclosed);
    else if (FOREIGN_FILE.test(child.name)) scan.passedOver.push({ ...entry, reason: 'foreign' });
    else (isEnclosed ? scan.enclosed : scan.files).push(entry);
  }

  visitFolder(root, false);
  return scan;
}

async function excluding(all: readonly Exclusion[]): Promise<(path: string, isFolder: boolean) => boolean> {
  const exclusions = all.filter(({ patterns }) => patterns.length > 0);
  if (exclusions.length === 0) return () => false;
  const { default: ignore } = await import('ignore');
  const matchers = exclusions.map(({ folder, patterns }) => ({ folder, matcher: ignore().add(patterns) }));
  return (path, isFolder) =>
    matchers.some(({ folder, matcher }) => {
      if (path === folder || !isInside(folder, path)) return false;
      return matcher.ignores(relative(folder, path) + (isFolder ? '/' : ''));
    });
}

/** Git is asked, since only it knows that a file which matches `.gitignore` was committed all the same. */
async function ignoredByGit(folder: string): Promise<Set<string>> {
  if (repositoryRoot(folder) === undefined) return new Set();
  const { execFileSync } = await import('node:child_process');
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  try {
    const output = execFileSync('git', ['-c', 'core.fsmonitor=false', ...list], {
      cwd: folder,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    return new Set(output.split('\0').map((name) => resolve(folder, name)));
  } catch {
    // Without a working git nothing is left out, so nothing is lost.
    return new Set();
  }
}

/** Many programs have a `main.ts`, so it is taken for an app only where a project starts. */
function appAmong(names: readonly string[], isRoot: boolean): string | undefined {
  if (names.includes(CONFIG_FILE)) return CONFIG_FILE;
  const isProject = isRoot || PROJECT_FILE_NAMES.some((name) => names.includes(name));
  return isProject ? ENTRY_FILE : undefined;
}

function isHidden(name: string): boolean {
  return name === 'node_modules' || (name.startsWith('.') && !DOT_DEVFILE.test(name));
}
