import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { DEVFILE_NAMES } from '../devfile/conventions.js';
import { groupBy } from '../objects/collections.js';
import { listAt, stringAt } from '../objects/data.js';
import { collectProblems, type Problem } from '../objects/errors.js';
import { objectsIn } from '../objects/manifests.js';
import { readTextFile } from '../objects/text.js';
import { readDocuments, type YamlDocument } from '../objects/yaml/read.js';
import { APPFILE_NAMES } from '../project/conventions.js';
import { manifests } from './kinds/manifests.js';
import { kindOfDocument } from './registry.js';
import type { Entry, Source } from './types.js';

const SOURCE_FILE_NAMES = [...DEVFILE_NAMES, ...APPFILE_NAMES];
/** Every kind of document has one of these words, so a file without them need not be parsed. */
const SOURCE_WORD = /apiVersion|kind|schemaVersion|services/;
/** A Go or Jinja tag that starts a line or lies in a bare value. */
const TEMPLATE_TAG = /^ *(- )?([\w./-]+: +[\w./:-]*)?\{[{%#]/m;
const SOURCE_KEY = /^(apiVersion|kind|schemaVersion) *:|"apiVersion" *:/m;

/** Splits a file into one source for each kind of document in it. */
export function sourcesInText(text: string, file: { name: string; path?: string }): Source[] {
  const warnings: Problem[] = [];
  const documents = readDocuments(text, file.name, 'kubectl', warnings).flatMap(unpackApps);
  // The manifest reader says what is wrong with a document that no kind knows.
  const byKind = groupBy(documents, ({ value }) => kindOfDocument(value, file.name) ?? manifests);
  return Array.from(byKind, ([kind, ofKind], index) => {
    return { ...file, kind, text, documents: ofKind, problems: index === 0 ? warnings : [] };
  });
}

/** What a file gave when it was last read, if it still has the same text. */
export function unchanged(earlier: readonly Source[] | undefined, text: string): Source[] | undefined {
  return earlier?.every((source) => source.text === text) ? [...earlier] : undefined;
}

/** Gives nothing for another tool's file. A source that does not parse is kept with its problems. */
export async function sourcesInScannedFile(file: Entry, earlier?: readonly Source[]): Promise<Source[]> {
  const problems: Problem[] = [];
  const broken: Source = { ...file, kind: manifests, documents: [], isScanned: true, problems };
  const isNamedAsSource = SOURCE_FILE_NAMES.includes(basename(file.path));
  const text = await collectProblems(problems, () => readTextFile(file.path, file.name));
  if (text === undefined) {
    const isUndecodable = problems.some(({ code }) => code === 'file/encoding');
    return isUndecodable && !isNamedAsSource && !SOURCE_KEY.test(readFileSync(file.path, 'latin1'))
      ? []
      : [broken];
  }
  const known = unchanged(earlier, text);
  if (known) return known;
  if (!isNamedAsSource && !SOURCE_WORD.test(text)) return [];

  const sources = await collectProblems(problems, () => sourcesInText(text, file));
  if (sources ? !sources.some(isRecognised) : !isNamedAsSource && !SOURCE_KEY.test(text)) return [];
  if (!isNamedAsSource && TEMPLATE_TAG.test(text) && !(sources && (await areObjects(sources)))) {
    return [{ ...broken, text, problems: [], isTemplate: true }];
  }
  return sources?.map((source) => ({ ...source, isScanned: true })) ?? [{ ...broken, text }];
}

async function areObjects(sources: readonly Source[]): Promise<boolean> {
  const documents = sources.filter(({ kind }) => kind === manifests).flatMap((source) => source.documents);
  return (await collectProblems([], () => objectsIn(documents))) !== undefined;
}

function isRecognised({ name, documents }: Source): boolean {
  return documents.some(({ value }) => kindOfDocument(value, name) !== undefined);
}

/** Makes a document of each item of a `List` that holds more than manifests, such as an Application. */
function unpackApps(document: YamlDocument): YamlDocument[] {
  if (stringAt(document.value, ['kind']) !== 'List') return [document];
  const items = listAt(document.value, ['items']).flatMap((value, index) =>
    unpackApps({
      value,
      get origin() {
        return document.locate(['items', index]);
      },
      locate: (path, part) => document.locate(['items', index, ...path], part),
    }),
  );
  const isPlain = items.every(({ value }) => (kindOfDocument(value, '') ?? manifests) === manifests);
  return isPlain ? [document] : items;
}
