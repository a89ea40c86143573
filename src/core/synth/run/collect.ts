import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../objects/collections.js';
import { stringAt } from '../../objects/data.js';
import { sha256 } from '../../objects/digest.js';
import { type Problem, UserError } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { decodeText } from '../../objects/text.js';
import { readDocuments, readOneDocument } from '../../objects/yaml/read.js';
import type { AppDocument, AppFile } from '../output/file.js';
import { CONSTRUCT_METADATA_FILE, type Synthesis } from './channel.js';
import type { ConstructApp } from './config.js';

interface FinishedRun {
  app: ConstructApp;
  defaultOutdir: string;
  syntheses: Synthesis[];
  /** Converts an origin to the form that messages show. */
  shown(origin?: Origin): Origin;
  /** Takes the warnings from reading files that the app wrote without this library. */
  warnings: Problem[];
}

interface Reported {
  digest: string;
  documents: AppDocument[];
}

/** Everything that a run left in its staging folders, in dependency order. */
export function collectFiles(run: FinishedRun): AppFile[] {
  const reported = reportedFiles(run);
  const ownOutdirs = run.syntheses.filter(({ stagedIn, outdir }) => stagedIn !== outdir);
  const outdirs = new Map<string, string | undefined>([
    [run.defaultOutdir, undefined],
    ...ownOutdirs.map(({ stagedIn, outdir }) => [stagedIn, outdir] as const),
  ]);
  const files = new Map<string, AppFile>();
  for (const [folder, outdir] of outdirs) {
    const parsed: AppDocument[][] = [];
    for (const name of filesIn(folder)) {
      const path = join(folder, name);
      const content = readFileSync(path);
      const known = reported.get(path);
      // If the app changed the file after synthesis or wrote it by other means, its text must be parsed.
      const isKnown = known?.digest === sha256(content);
      const documents = isKnown ? known.documents : parse(content, name, run);
      if (!isKnown) parsed.push(documents);
      files.set(path, { outdir, name, content, documents });
    }
    addConstructPaths(parsed.flat(), folder);
  }
  if (files.size === 0 && run.syntheses.length === 0) {
    throw new UserError('The app ended without synthesizing anything.', {
      code: 'synth/no-output',
      at: run.shown(),
      next: 'Call app.synth() at its end. An app in another language must also leave outdir unset.',
    });
  }
  const reportedFirst = new Set([...reported.keys(), ...files.keys()]);
  return [...reportedFirst].flatMap((path) => files.get(path) ?? []);
}

/** The reported files, keyed by staged path. If an App was synthesized twice, the last synthesis is used. */
function reportedFiles({ syntheses, shown }: FinishedRun): Map<string, Reported> {
  const reported = new Map<string, Reported>();
  const lastByApp = new Map(syntheses.map((synthesis) => [synthesis.app, synthesis]));
  for (const synthesis of lastByApp.values()) {
    for (const [name, file] of linkDocuments(synthesis, shown)) {
      const earlier = reported.get(join(synthesis.stagedIn, name));
      if (earlier?.documents[0] && earlier.digest !== file.digest) {
        throw new UserError(`Two Apps write ${name}, so the first one's objects would be lost.`, {
          code: 'synth/overwritten',
          at: earlier.documents[0].origin,
          next: 'Give each App an outdir of its own, or their charts different ids.',
        });
      }
      reported.set(join(synthesis.stagedIn, name), file);
    }
  }
  return reported;
}

function linkDocuments(synthesis: Synthesis, shown: FinishedRun['shown']): Map<string, Reported> {
  const groups = synthesis.groups.map((): AppDocument[] => []);
  const files = new Map<string, Reported>();
  for (const { name, digest, objects } of synthesis.files) {
    const documents = objects.map(({ manifest, origin, after }) => {
      return { value: manifest, origin: shown(origin), after: after.map((index) => groups[index] ?? []) };
    });
    files.set(name, { digest, documents });
  }
  const all = [...files.values()].flatMap(({ documents }) => documents);
  const byPath = new Map(all.map((document) => [document.origin.construct, document]));
  for (const [index, paths] of synthesis.groups.entries()) {
    for (const member of paths.flatMap((path) => byPath.get(path) ?? [])) groups[index]?.push(member);
  }
  return files;
}

function filesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.filter((name) => statSync(join(folder, name)).isFile()).sort();
}

/** The metadata file has one construct path for each name, so objects that share a name get no path. */
function addConstructPaths(documents: readonly AppDocument[], folder: string): void {
  const file = join(folder, CONSTRUCT_METADATA_FILE);
  if (documents.length === 0 || !existsSync(file)) return;
  const metadata = readOneDocument(readFileSync(file, 'utf8'), CONSTRUCT_METADATA_FILE)?.value;
  const byName = groupBy(documents, ({ value }) => stringAt(value, ['metadata', 'name']) ?? '');
  for (const [name, [document, another]] of byName) {
    if (!document || another) continue;
    document.origin = { ...document.origin, construct: stringAt(metadata, ['resources', name, 'path']) };
  }
}

function parse(content: Buffer, name: string, { app, warnings }: FinishedRun): AppDocument[] {
  if (!/\.ya?ml$/.test(name)) return [];
  const shownAs = `${name} (written by ${app.name})`;
  return readDocuments(decodeText(content, shownAs), shownAs, 'kubectl', warnings)
    .filter(({ value }) => stringAt(value, ['kind']) && stringAt(value, ['kind']) !== 'Kustomization')
    .map(({ value }) => ({ value, origin: { file: app.name }, after: [] }));
}
