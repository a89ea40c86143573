import { append } from '../objects/data.js';
import { collectProblems, type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { readTextFile, readTextStream } from '../objects/text.js';
import { readDocuments } from '../objects/yaml/read.js';
import { partsOfDevfiles } from './devfile-parts.js';
import { type FoundFile, inspectTarget, type PassedOver, STDIN, scanFolder } from './files.js';
import { passedOverWarnings } from './passed-over.js';
import { recognise } from './recognise.js';
import type { SourceFile, SourceOptions } from './types.js';

const STDIN_NAME = '<stdin>';

/** The inputs behind a list of `-f` arguments, read but not yet rendered or run. */
export interface Gathered {
  files: SourceFile[];
  /** The entry file or `cdk8s.yaml` of each construct app. */
  constructApps: FoundFile[];
  /** Absolute paths of the files and folders that were named. */
  inputs: string[];
  warnings: Problem[];
}

export async function gather(targets: readonly string[], options: SourceOptions): Promise<Gathered> {
  const files: SourceFile[] = [];
  const constructApps: FoundFile[] = [];
  const named = new Set<string>();
  const problems: Problem[] = [];
  const passedOver: PassedOver[] = [];
  const seen = new Set<string>();

  async function addFolder(folder: FoundFile): Promise<void> {
    const scan = scanFolder(folder);
    const unseen = scan.files.filter(({ path }) => !seen.has(path));
    const { sources, foreign, parts } = await readScanned(unseen, options, problems);
    append(files, sources);
    append(passedOver, [...scan.passedOver, ...foreign]);
    // A part of a devfile is a source after all if a later argument names it.
    for (const { path } of unseen) if (!parts.has(path)) seen.add(path);
  }

  async function addTarget(name: string): Promise<void> {
    if (name === STDIN) {
      files.push(await readStdin(options));
      return;
    }
    const target = inspectTarget(name, options.cwd);
    if (named.has(target.path)) return;
    named.add(target.path);
    if (target.kind === 'constructs') {
      constructApps.push(target);
    } else if (target.kind === 'folder') {
      await addFolder(target);
    } else if (!seen.has(target.path)) {
      seen.add(target.path);
      files.push(await readFile(target));
    }
  }

  for (const name of new Set(targets)) await collectProblems(problems, () => addTarget(name));
  throwIfErrors(problems);
  const unread = passedOver.filter(({ path, reason }) => reason === 'foreign' || !named.has(path));
  const repeatedKeys = files.flatMap(({ warnings = [] }) => warnings);
  return {
    files,
    constructApps,
    inputs: [...named],
    warnings: [...passedOverWarnings(unread), ...repeatedKeys],
  };
}

/** What a devfile draws in is part of it, and may not even parse until its variables are substituted. */
async function readScanned(
  found: readonly FoundFile[],
  options: SourceOptions,
  problems: Problem[],
): Promise<{ sources: SourceFile[]; foreign: PassedOver[]; parts: Set<string> }> {
  const sources: SourceFile[] = [];
  const foreign: PassedOver[] = [];
  const faultsByPath = new Map<string, Problem[]>();
  for (const file of found) {
    const faults: Problem[] = [];
    const source = await collectProblems(faults, () => readFile(file));
    if (!source) faultsByPath.set(file.path, faults);
    else if (isSource(source)) sources.push(source);
    else if (source.documents.length > 0) foreign.push({ ...file, reason: 'foreign' });
  }
  const parts = partsOfDevfiles(sources, options.devfile?.variables);
  for (const [path, faults] of faultsByPath) if (!parts.has(path)) append(problems, faults);
  return { sources: sources.filter(({ path = '' }) => !parts.has(path)), foreign, parts };
}

function isSource({ name, documents }: SourceFile): boolean {
  return documents.some(({ value }) => recognise(value, name) !== 'other');
}

async function readFile({ name, path }: FoundFile): Promise<SourceFile> {
  return parse(await readTextFile(path, name), name, path);
}

async function readStdin({ stdin }: SourceOptions): Promise<SourceFile> {
  if (!stdin) {
    throw new UserError('Nothing is piped to standard input.', {
      code: 'source/no-stdin',
      next: 'Pipe manifests in, as in `helm template . | keelson graph check -f -`, or name a file.',
    });
  }
  return parse(await readTextStream(stdin, STDIN_NAME), STDIN_NAME);
}

function parse(text: string, name: string, path?: string): SourceFile {
  const warnings: Problem[] = [];
  return { name, path, text, documents: readDocuments(text, name, 'kubectl', warnings), warnings };
}
