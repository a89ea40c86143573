import { existsSync } from 'node:fs';
import { cp, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { git } from './git.js';
import { FileComparer } from './same-files.js';

const CHART_DEPENDENCY = /^(|.*\/)charts\/([^/]+\.tgz)?$/;

/**
 * Gives an exported commit what a render needs and git ignores: installed packages, a chart's downloaded
 * dependencies, and files that a source names, such as a generator's `.env`. Build output is left out,
 * since the base would then run the working tree's code.
 */
export async function lendIgnoredFiles(
  root: string,
  target: string,
  named: ReadonlySet<string>,
): Promise<void> {
  const listed = await git(root, [
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ]);
  const files = new FileComparer();
  const hasSameDependencies = (chart: string): boolean => {
    const list = join(chart, existsSync(join(root, chart, 'Chart.lock')) ? 'Chart.lock' : 'Chart.yaml');
    return existsSync(join(root, list)) && files.isSame(join(root, list), join(target, list));
  };
  for (const entry of listed.split('\0').filter(Boolean)) {
    const path = entry.replace(/\/$/, '');
    const [from, to] = [join(root, path), join(target, path)];
    if (existsSync(to) || !existsSync(dirname(to))) continue;
    const chart = CHART_DEPENDENCY.exec(entry)?.[1];
    if (basename(path) === 'node_modules') await symlink(from, to, 'junction');
    else if (chart === undefined ? named.has(from) : hasSameDependencies(chart)) {
      await cp(from, to, { recursive: true });
    }
  }
}
