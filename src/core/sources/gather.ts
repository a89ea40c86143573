import { append } from '../objects/data.js';
import { collectProblems, type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { readTextFile, readTextStream } from '../objects/text.js';
import { readDocuments } from '../objects/yaml/read.js';
import { roundedIntegers } from '../objects/yaml/rounded.js';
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
  const gathered: Gathered = { files: [], constructApps: [], inputs: [], warnings: [] };
  const problems: Problem[] = [];
  const passedOver: PassedOver[] = [];
  const seen = new Set<string>();

  async function addFile(file: FoundFile, wasNamed: boolean): Promise<void> {
    if (seen.has(file.path)) return;
    seen.add(file.path);
    const source = parse(await readTextFile(file.path, file.name), file.name, file.path);
    const isSource = source.documents.some((document) => recognise(document.value, file.name) !== 'other');
    if (wasNamed || isSource) gathered.files.push(source);
    else if (source.documents.length > 0) passedOver.push({ ...file, reason: 'foreign' });
  }

  /** What a devfile draws in is part of it, and may not even parse until its variables are substituted. */
  async function addScanned(files: readonly FoundFile[]): Promise<void> {
    const start = gathered.files.length;
    const faults = new Map(files.map(({ path }) => [path, [] as Problem[]]));
    for (const file of files) await collectProblems(faults.get(file.path) ?? [], () => addFile(file, false));
    const scanned = gathered.files.splice(start);
    const parts = partsOfDevfiles(scanned, options.devfile?.variables);
    for (const file of scanned) if (!parts.has(file.path ?? '')) gathered.files.push(file);
    for (const [path, found] of faults) if (!parts.has(path)) append(problems, found);
    // A part is a source after all if it is also named.
    for (const path of parts) if (!gathered.inputs.includes(path)) seen.delete(path);
  }

  async function addTarget(name: string): Promise<void> {
    if (name === STDIN) {
      gathered.files.push(await readStdin(options));
      return;
    }
    const target = inspectTarget(name, options.cwd);
    if (gathered.inputs.includes(target.path)) return;
    gathered.inputs.push(target.path);
    if (target.kind === 'constructs') {
      gathered.constructApps.push(target);
    } else if (target.kind === 'file') {
      await addFile(target, true);
    } else {
      const scan = scanFolder(target);
      append(passedOver, scan.passedOver);
      await addScanned(scan.files);
    }
  }

  for (const name of new Set(targets)) await collectProblems(problems, () => addTarget(name));
  throwIfErrors(problems);
  const unread = passedOver.filter(
    ({ path, reason }) => reason === 'foreign' || !gathered.inputs.includes(path),
  );
  const rounded = gathered.files.flatMap(({ documents }) => documents.flatMap(roundedIntegers));
  return { ...gathered, warnings: [...passedOverWarnings(unread), ...rounded] };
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
  return { name, path, text, documents: readDocuments(text, name) };
}
