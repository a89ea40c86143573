import { resolve } from 'node:path';
import { append } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import { readTextFile, readTextStream } from '../objects/text.js';
import { isHttp } from '../objects/url.js';
import { STDIN } from '../project/conventions.js';
import type { SourceEntry } from '../project/types.js';
import { CONFIG_FILE } from '../synth/conventions.js';
import { sourcesInScannedFile, sourcesInText, unchanged } from './documents.js';
import { helm } from './kinds/helm.js';
import type { PassedOver } from './passed-over.js';
import { isExistingFolder } from './paths.js';
import { kindOfPath } from './registry.js';
import { scanFolder } from './scan.js';
import type { Claims, Entry, RenderContext, Source } from './types.js';

const STDIN_NAME = '<stdin>';
const OCI = 'oci://';
const OTHER_LANGUAGE = /\.(py|go|java|cs)$/;

/** What one `-f` argument stands for. */
export interface Found {
  /** The file or folder that was named. */
  target: { name: string; path?: string };
  /** Sources that a scan found, each of which is an environment of its own. */
  roots: Source[];
  /** The other sources, which belong together. */
  loose: Source[];
  passedOver: PassedOver[];
}

export async function findSources(entry: SourceEntry, context: RenderContext): Promise<Found> {
  const named = (target: Found['target'], loose: Source[]): Found => {
    return { target, loose, roots: [], passedOver: [] };
  };
  if (typeof entry !== 'string' || entry.startsWith(OCI)) {
    const chart = typeof entry === 'string' ? { chart: entry, values: [], at: { file: entry } } : entry;
    const isRemote = chart.repo !== undefined || chart.chart.includes('://');
    const target = { name: chart.chart, path: isRemote ? undefined : resolve(context.cwd, chart.chart) };
    return named(target, [{ ...target, kind: helm, chart, documents: [] }]);
  }
  if (entry === STDIN) return named({ name: STDIN_NAME }, await readStdin(context));

  refuseUnsupported(entry);
  const target = { name: entry, path: resolve(context.cwd, entry) };
  const isFolder = isExistingFolder(target);
  const kind = kindOfPath(target.path, isFolder);
  if (kind) return named(target, [{ ...target, kind, documents: [] }]);
  if (isFolder) return findInFolder(target, context);
  const text = await readTextFile(target.path, target.name);
  return named(target, unchanged(context.earlierSources?.get(entry), text) ?? sourcesInText(text, target));
}

export async function findInFolder(target: Entry, context: RenderContext): Promise<Found> {
  const { folders, files, enclosed, passedOver } = await scanFolder(target, context.project.exclude);
  const inFiles: Source[] = [];
  const foreign: Entry[] = [];
  for (const file of files) {
    const sources = await sourcesInScannedFile(file, context.earlierSources?.get(file.name));
    if (sources.length === 0) foreign.push(file);
    append(inFiles, sources);
  }
  const claims = new Map<string, Claims>();
  for (const source of [...folders, ...inFiles]) {
    const claimed = await source.kind.claims?.(source, context);
    if (claimed && source.path) claims.set(source.path, claimed);
  }

  const parts = partsOf(claims);
  const isFree = ({ path = '' }: Found['target']): boolean => !parts.has(path);
  const isFragment = ({ path = '' }: Source): boolean => claims.get(path)?.isFragment === true;
  const passOver = (entries: readonly Found['target'][], reason: PassedOver['reason']): PassedOver[] =>
    entries.filter(isFree).map(({ name, path = '' }) => ({ name, path, reason }));
  return {
    target,
    roots: folders.filter((source) => isFree(source) && !isFragment(source)),
    loose: inFiles.filter(isFree),
    passedOver: [
      ...passedOver.filter(isFree),
      ...passOver(foreign, 'foreign'),
      ...passOver([...enclosed, ...folders.filter(isFragment)], 'unused'),
    ],
  };
}

/** Starts from the sources that nothing claims. That keeps the members of a cycle, so that it is reported. */
function partsOf(claims: ReadonlyMap<string, Claims>): Set<string> {
  const claimed = new Set([...claims.values()].flatMap(({ paths }) => paths));
  const tops = [...claims].filter(([path]) => !claimed.has(path));
  const parts = new Set(tops.flatMap(([, { paths }]) => paths));
  // The set grows while it is walked.
  for (const part of parts) for (const inner of claims.get(part)?.paths ?? []) parts.add(inner);
  return parts;
}

async function readStdin({ stdin }: RenderContext): Promise<Source[]> {
  if (!stdin) {
    throw new UserError('Nothing is piped to standard input.', {
      code: 'source/no-stdin',
      next: 'Pipe manifests in, as in `cat app.yaml | keelson check -f -`, or name a file.',
    });
  }
  return sourcesInText(await readTextStream(stdin, STDIN_NAME), { name: STDIN_NAME });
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
