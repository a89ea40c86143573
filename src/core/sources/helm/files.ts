import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringAt } from '../../objects/data.js';
import { isFolder } from '../../objects/folders.js';
import { CHART_FILE } from '../../project/conventions.js';
import { documentsOrNone, itemsOf, type Located, textOrNone } from '../located.js';
import { childrenOf } from '../paths.js';
import type { Claims } from '../types.js';

const SKIPPED = new Set(['.git', 'node_modules']);
const LOCAL_REPOSITORY = 'file://';

export interface Dependency {
  name: string;
  version?: string;
  repository: string;
  /** Set if it is another folder of the user's. */
  folder?: string;
}

/** The files of a chart, as paths relative to it. */
export function filesOfChart(folder: string, above: readonly string[] = []): string[] {
  const realPath = realpathSync(folder);
  if (above.includes(realPath)) return [];
  return childrenOf({ name: folder, path: folder })
    .map(({ name }) => name)
    .filter((name) => !SKIPPED.has(name) && existsSync(join(folder, name)))
    .flatMap((name) => {
      if (!isFolder(join(folder, name))) return name;
      return filesOfChart(join(folder, name), [...above, realPath]).map((inner) => `${name}/${inner}`);
    });
}

/** A chart's own file of this name, if it has one that parses. */
export function readChartFile(folder: string, name: string = CHART_FILE): Located | undefined {
  return documentsOrNone(textOrNone(join(folder, name)), name)[0];
}

/** The dependencies that are not in `charts/`, at the versions that the lock file has. */
export function missingDependencies(folder: string): Dependency[] {
  const listIn = (...names: string[]): unknown[] =>
    names.flatMap((name) => {
      const file = readChartFile(folder, name);
      return file ? itemsOf(file, ['dependencies']).map(({ value }) => value) : [];
    });
  const locked = listIn('Chart.lock', 'requirements.lock');
  const present = isFolder(join(folder, 'charts')) ? readdirSync(join(folder, 'charts')) : [];
  const isPresent = (name: string): boolean =>
    present.some((each) => each === name || each.replace(/-v?\d+\.\d+.*\.tgz$/, '') === name);

  return listIn(CHART_FILE, 'requirements.yaml').flatMap((listed) => {
    const name = stringAt(listed, ['name']) ?? '';
    const repository = stringAt(listed, ['repository']);
    if (!repository || !/^\w[\w.-]*$/.test(name) || isPresent(name)) return [];
    const version = stringAt(locked.find((each) => stringAt(each, ['name']) === name) ?? listed, ['version']);
    const isLocal = repository.startsWith(LOCAL_REPOSITORY);
    return {
      name,
      version,
      repository,
      folder: isLocal ? resolve(folder, repository.slice(LOCAL_REPOSITORY.length)) : undefined,
    };
  });
}

/** A chart claims its files, the folders below it, and the charts that it depends on by path. */
export function claimsOfChart(folder: string): Claims {
  const charts = new Set([folder]);
  const paths = new Set<string>();
  // The set grows while it is walked.
  for (const chart of charts) {
    for (const name of filesOfChart(chart)) {
      paths.add(join(chart, name));
      if (name.includes('/')) paths.add(join(chart, name, '..'));
    }
    const local = missingDependencies(chart).flatMap((dependency) => dependency.folder ?? []);
    for (const each of local.filter(isFolder)) {
      charts.add(each);
      paths.add(each);
    }
  }
  const isLibrary = stringAt(readChartFile(folder)?.value, ['type']) === 'library';
  return { paths: [...paths], isComplete: true, isFragment: isLibrary };
}
