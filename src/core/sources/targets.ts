import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DEVFILE_NAMES } from '../devfile/conventions.js';
import { UserError } from '../objects/errors.js';
import { CONFIG_FILE, ENTRY_FILE } from '../synth/conventions.js';
import { findProjectFile, PROJECT_FILE } from './files.js';
import { NO_PROJECT, type Project, readProject } from './project.js';
import { APPFILE_NAMES } from './recognise.js';
import type { SourceOptions } from './types.js';

/** Files that say "the app is here". Within a row, the first that exists stands for the row. */
const CONVENTIONAL_SOURCES = [APPFILE_NAMES, [CONFIG_FILE, ENTRY_FILE], DEVFILE_NAMES];

interface ResolvedTargets {
  project: Project;
  /** Absolute paths. */
  projectFiles: string[];
  /** The `-f` arguments, or what stands in for them. */
  targets: string[];
}

/** Applies each `keelson.yaml` that is named, or this folder's when no source is. */
export async function resolveTargets({
  files = [],
  cwd,
  namespace,
}: SourceOptions): Promise<ResolvedTargets> {
  const projects = new Map<string, Project>();
  const targets: string[] = [];
  for (const name of files.length > 0 ? files : ['.']) {
    const file = findProjectFile(name, cwd);
    if (file) {
      const project = await readProject(file, cwd);
      projects.set(file, project);
      const { sources } = project;
      targets.push(...(sources.length > 0 ? sources : [findConventionalSource(dirname(file), cwd)]));
    } else {
      targets.push(files.length > 0 ? name : findConventionalSource(name, cwd));
    }
  }
  if (namespace === undefined) refuseSeveralNamespaces(projects);
  const projectFiles = Array.from(projects.keys(), (file) => resolve(cwd, file));
  return { project: combine([...projects.values()]), projectFiles, targets };
}

function refuseSeveralNamespaces(projects: ReadonlyMap<string, Project>): void {
  if (new Set(Array.from(projects.values(), ({ namespace }) => namespace)).size < 2) return;
  const each = Array.from(projects, ([file, { namespace = 'none' }]) => `${file} (${namespace})`);
  throw new UserError(`These projects differ in their namespace: ${each.join(', ')}.`, {
    code: 'project/several',
    next: 'Choose one namespace with -n, or run the command for each project.',
  });
}

/** A name stands for one project's objects, so projects that differ in it have none together. */
function combine(projects: readonly Project[]): Project {
  const [first = NO_PROJECT] = projects;
  const all = (field: 'sources' | 'definitions' | 'rules' | 'external'): string[] => [
    ...new Set(projects.flatMap((project) => project[field])),
  ];
  return {
    name: projects.every(({ name }) => name === first.name) ? first.name : undefined,
    namespace: first.namespace,
    sources: all('sources'),
    definitions: all('definitions'),
    rules: all('rules'),
    external: all('external'),
  };
}

/** The one source that a folder holds under a conventional name. */
function findConventionalSource(folder: string, cwd: string): string {
  const found = CONVENTIONAL_SOURCES.flatMap((names) => {
    return names.map((name) => join(folder, name)).find((file) => existsSync(resolve(cwd, file))) ?? [];
  });
  const [first, second] = found;
  const where = folder === '.' ? 'this folder' : folder;
  if (first === undefined) {
    throw new UserError(
      `No source was given, and ${where} has no vela.yaml, cdk8s.yaml, devfile.yaml or main.ts.`,
      {
        code: 'source/none',
        next: `Name a file or folder with -f, list sources in ${PROJECT_FILE}, or start with \`keelson init\`.`,
      },
    );
  }
  if (second !== undefined) {
    throw new UserError(`There are several sources in ${where}: ${found.join(', ')}.`, {
      code: 'source/ambiguous',
      next: `Choose with ${found.map((file) => `-f ${file}`).join(' or ')}, or list sources in ${PROJECT_FILE}.`,
    });
  }
  return first;
}
