import { existsSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { UserError } from '../objects/errors.js';
import { unreadable } from '../objects/text.js';
import { isHttp } from '../objects/url.js';
import { CONFIG_FILE, ENTRY_FILE } from '../synth/conventions.js';
import { RECORD_FILE, readRecord } from '../synth/output/record.js';

export const STDIN = '-';
export const PROJECT_FILE = 'keelson.yaml';
const PROJECT_FILE_NAMES = [PROJECT_FILE, 'keelson.yml'];
/** Also `keelson.prod.yaml` and its like, which count only when `-f` names them. */
const ANY_PROJECT_FILE = /^keelson(\.(?!k8s\.)[\w-]+)?\.ya?ml$/i;

const CODE_FILE = /\.[cm]?[jt]s$/;
const OTHER_LANGUAGE = /\.(py|go|java|cs)$/;
const DATA_FILE = /\.(ya?ml|json)$|^Appfile$/i;
const DOT_DEVFILE = /^\.devfile\.ya?ml$/;
/** Well-known files of other tools. Some are JSON with comments, and a Compose file can pass for an Appfile. */
const FOREIGN_FILE =
  /^((docker-)?compose(\..+)?\.ya?ml|[jt]sconfig(\..+)?\.json|package(-lock)?\.json|kustomization\.ya?ml)$/;

export interface FoundFile {
  readonly name: string;
  readonly path: string;
}

/** What a scan does not read: another tool's file, an app or chart that would have to be run, or our own output. */
export interface PassedOver extends FoundFile {
  reason: 'foreign' | 'app' | 'chart' | 'output';
}

/** What a `-f` argument stands for. */
export interface Target extends FoundFile {
  kind: 'constructs' | 'file' | 'folder';
}

/** The project file that a `-f` argument names, or that its folder holds. */
export function findProjectFile(name: string, cwd: string): string | undefined {
  if (ANY_PROJECT_FILE.test(basename(name))) return name;
  return PROJECT_FILE_NAMES.map((file) => join(name, file)).find((file) => existsSync(resolve(cwd, file)));
}

export function inspectTarget(name: string, cwd: string): Target {
  refuseUnsupported(name);
  const found = { name, path: resolve(cwd, name) };
  if (!statOf(found).isDirectory()) {
    const isApp = CODE_FILE.test(name) || basename(name) === CONFIG_FILE;
    return { ...found, kind: isApp ? 'constructs' : 'file' };
  }
  const config = child(found, CONFIG_FILE);
  if (existsSync(config.path)) return { ...config, kind: 'constructs' };
  if (isHelmChart(found)) {
    throw new UserError('This is a Helm chart, and Keelson does not run Helm.', {
      code: 'source/unsupported',
      at: { file: name },
      next: `Pipe its objects in: \`helm template ${name} | keelson … -f -\`.`,
    });
  }
  return { ...found, kind: 'folder' };
}

function isHelmChart(folder: FoundFile): boolean {
  return existsSync(join(folder.path, 'Chart.yaml'));
}

function refuseUnsupported(name: string): void {
  const details = { code: 'source/unsupported', at: { file: name } };
  if (isHttp(name)) {
    const next = 'Download it, or pipe it in: `curl -fsSL URL | keelson … -f -`.';
    throw new UserError('A source is a local file or folder, not a URL.', { ...details, next });
  }
  if (OTHER_LANGUAGE.test(name)) {
    const next = `Put the command that runs it in ${CONFIG_FILE}, as in \`app: python main.py\`, and name that file.`;
    throw new UserError('Only TypeScript and JavaScript files can be run directly.', { ...details, next });
  }
}

/** The data files under a folder. What synthesis wrote counts only if it wrote to this very folder. */
export function scanFolder(root: FoundFile): { files: FoundFile[]; passedOver: PassedOver[] } {
  const files: FoundFile[] = [];
  const passedOver: PassedOver[] = [];
  const synthesized = new Set<string>();
  const visited = new Set<string>();

  function scan(folder: FoundFile): void {
    // Links may lead back to a folder that was already read.
    const realPath = realpathSync(folder.path);
    if (visited.has(realPath)) return;
    visited.add(realPath);
    if (isHelmChart(folder)) {
      passedOver.push({ ...folder, reason: 'chart' });
      return;
    }
    const names = namesIn(folder);
    if (folder !== root && names.includes(RECORD_FILE)) passOverOutput(folder);
    const app = appAmong(names, folder === root);
    for (const name of names.filter((each) => !isHidden(each))) visit(child(folder, name), name === app);
  }

  function passOverOutput(folder: FoundFile): void {
    for (const name of readRecord(folder.path)) synthesized.add(join(folder.path, name));
    passedOver.push({ ...folder, reason: 'output' });
  }

  function visit(entry: FoundFile, isApp: boolean): void {
    if (synthesized.has(entry.path)) return;
    const name = basename(entry.path);
    if (isFolder(entry)) scan(entry);
    else if (isApp) passedOver.push({ ...entry, reason: 'app' });
    else if (FOREIGN_FILE.test(name)) passedOver.push({ ...entry, reason: 'foreign' });
    else if (DATA_FILE.test(name) && !PROJECT_FILE_NAMES.includes(name)) files.push(entry);
  }

  scan(root);
  return { files, passedOver };
}

/** Many programs have a `main.ts`, so it is taken for an app only where a project starts. */
function appAmong(names: readonly string[], isRoot: boolean): string | undefined {
  if (names.includes(CONFIG_FILE)) return CONFIG_FILE;
  const isProject = isRoot || PROJECT_FILE_NAMES.some((name) => names.includes(name));
  return isProject ? ENTRY_FILE : undefined;
}

/** A link that leads nowhere, or round in a loop, is no folder. */
function isFolder(entry: FoundFile): boolean {
  return existsSync(entry.path) && statOf(entry).isDirectory();
}

function isHidden(name: string): boolean {
  return name === 'node_modules' || (name.startsWith('.') && !DOT_DEVFILE.test(name));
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
