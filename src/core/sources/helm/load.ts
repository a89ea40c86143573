import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../objects/digest.js';
import { messageOf, UserError } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { CHART_FILE } from '../../project/conventions.js';
import { boundaryOf, entryAt, isExistingFolder, readWithin } from '../paths.js';
import { fetched, isFetched } from '../tools/fetch.js';
import { type Outcome, requireProgram, run } from '../tools/programs.js';
import type { SourceOptions } from '../types.js';
import { type Dependency, filesOfChart, missingDependencies } from './files.js';

const LOOPBACK_REGISTRY = /^oci:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/;

/** A folder or archive by its absolute path, a chart in a repository, or an `oci://` address. */
export type ChartLocation = { path: string } | { chart: string; repo?: string; version?: string };

export interface ChartFile {
  content: Buffer;
  /** Absolute. Absent if the file was fetched or unpacked, and so is nothing that a person would edit. */
  path?: string;
}

export interface Chart {
  folder: string;
  /** By their paths in the chart, with all dependencies in `charts/`. */
  files: Map<string, ChartFile>;
}

type LoadOptions = Pick<SourceOptions, 'cwd' | 'offline'>;

/** `at` is where the chart is named. */
export async function loadChart(location: ChartLocation, at: Origin, options: LoadOptions): Promise<Chart> {
  const folder = await folderOf(location, options);
  return { folder, files: await loadFiles(folder, at, options, []) };
}

async function folderOf(location: ChartLocation, { cwd, offline }: LoadOptions): Promise<string> {
  if ('path' in location) {
    const entry = entryAt(location.path, cwd);
    return isExistingFolder(entry) ? entry.path : unpack(entry.path, entry.name);
  }
  const isRegistry = location.repo?.startsWith('oci://');
  const chart = isRegistry ? `${location.repo?.replace(/\/$/, '')}/${location.chart}` : location.chart;
  const repo = isRegistry ? undefined : location.repo;
  const { version } = location;
  const into = (folder: string): Promise<Outcome> =>
    run(requireProgram('helm'), [
      'pull',
      '--untar',
      `--destination=${folder}`,
      ...(repo ? [`--repo=${repo}`] : []),
      ...(version ? [`--version=${version}`] : []),
      ...(LOOPBACK_REGISTRY.test(chart) ? ['--plain-http'] : []),
      '--',
      chart,
    ]);
  return chartBelow(await fetched({ address: repo ? `${chart} of ${repo}` : chart, version, into }, offline));
}

async function unpack(path: string, name: string): Promise<string> {
  const { extract } = await import('tar');
  async function into(folder: string): Promise<Outcome> {
    try {
      await extract({ file: path, cwd: folder, strict: true, preserveOwner: false });
      return { succeeded: true, stdout: '', stderr: '' };
    } catch (cause) {
      throw new UserError(`This is no chart archive: ${messageOf(cause)}.`, {
        code: 'helm/invalid-chart',
        at: { file: name },
        next: 'Make it with `helm package`.',
      });
    }
  }
  return chartBelow(await fetched({ address: sha256(readFileSync(path)), version: '0.0.0', into }));
}

function chartBelow(folder: string): string {
  const inner = readdirSync(folder).map((name) => join(folder, name));
  return inner.find((each) => existsSync(join(each, CHART_FILE))) ?? folder;
}

async function loadFiles(
  folder: string,
  at: Origin,
  options: LoadOptions,
  dependents: readonly string[],
): Promise<Chart['files']> {
  const { cwd } = options;
  if (!existsSync(join(folder, CHART_FILE)) || dependents.includes(folder)) {
    const fault = dependents.includes(folder) ? 'depends on itself' : `has no ${CHART_FILE}`;
    const details = { code: 'helm/invalid-chart', at, next: 'Check the path of the chart.' };
    throw new UserError(`The chart ${entryAt(folder, cwd).name} ${fault}.`, details);
  }
  const boundary = boundaryOf(folder, cwd);
  const files: Chart['files'] = new Map();
  for (const name of filesOfChart(folder)) {
    const path = join(folder, name);
    const content = readWithin(boundary, entryAt(path, cwd), at);
    files.set(name, { content, path: isFetched(path) ? undefined : path });
  }
  await Promise.all(
    missingDependencies(folder).map(async (dependency) => {
      const inner = dependency.folder ?? (await folderOf(locationOf(dependency), options));
      for (const [name, file] of await loadFiles(inner, at, options, [...dependents, folder])) {
        files.set(`charts/${dependency.name}/${name}`, file);
      }
    }),
  );
  return files;
}

function locationOf({ name, repository, version }: Dependency): ChartLocation {
  const alias = /^(?:@|alias:)(.+)/.exec(repository)?.[1];
  return alias ? { chart: `${alias}/${name}`, version } : { chart: name, repo: repository, version };
}
