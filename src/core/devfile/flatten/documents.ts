import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type DataMap, describeType, isMap } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import { readTextFile, readTextStream } from '../../objects/text.js';
import { isHttp } from '../../objects/url.js';
import { readOneDocument } from '../../objects/yaml/read.js';
import { DEVFILE_NAMES } from '../conventions.js';
import { DEVFILE_LIMITS } from '../limits.js';
import { type LocalFile, type Location, recordPlaces, type Source } from '../places.js';
import { joinWords } from '../report.js';
import { downloadText } from './download.js';

export interface Text {
  text: string;
  /** The name that messages show: a path as the user would type it, or a URL. */
  name: string;
  location: Location;
}

/** A devfile as it was written, not yet checked. Flattening changes `value`, so a document can be used only once. */
export interface Document {
  value: DataMap;
  location: Location;
}

export interface ReadContext {
  cwd: string;
  stdin?: AsyncIterable<Uint8Array>;
}

export async function openDevfile(name: string, context: ReadContext): Promise<Document> {
  return parseDocument(await readNamed(name, context));
}

/** Reads what a user named: a file, a folder that holds a devfile, a URL, or `-`. */
export async function readNamed(name: string, { cwd, stdin }: ReadContext): Promise<Text> {
  if (isHttp(name)) return downloadText(name);
  if (name !== '-') return readFile(findDevfile({ name, path: resolve(cwd, name) }));
  if (!stdin) {
    throw new UserError('Nothing is piped to standard input.', {
      code: 'source/no-stdin',
      next: 'Pipe a devfile in, or name a file.',
    });
  }
  const text = await readTextStream(stdin, '<stdin>', DEVFILE_LIMITS.fileBytes);
  return { text, name: '<stdin>', location: { kind: 'stdin' } };
}

export async function readFile({ path, name }: LocalFile): Promise<Text> {
  const text = await readTextFile(path, name, DEVFILE_LIMITS.fileBytes);
  return { text, name, location: { kind: 'file', path, name } };
}

/** The file itself, or the devfile in it if it is a folder. */
export function findDevfile({ path, name }: LocalFile): LocalFile {
  if (!existsSync(path) || !statSync(path).isDirectory()) return { path, name };
  const found = DEVFILE_NAMES.find((file) => existsSync(join(path, file)));
  if (found) return { path: join(path, found), name: join(name, found) };
  throw new UserError(`The folder ${name} has no ${joinWords(DEVFILE_NAMES, 'or')}.`, {
    code: 'devfile/not-found',
    next: 'Name the file, or start one with `keelson init devfile`.',
  });
}

/** Reads YAML 1.2, as editors do when they check a devfile against its schema. */
export function parseDocument({ text, name, location }: Text): Document {
  const parsed = readOneDocument(text, name, 'core');
  const locate = parsed?.locate ?? (() => ({ file: name, line: 1, column: 1 }));
  return documentOf(parsed?.value ?? {}, { location, locate });
}

export function documentOf(value: unknown, source: Source): Document {
  if (!isMap(value)) {
    throw new UserError(`A devfile is a map of fields, but this is ${describeType(value)}.`, {
      code: 'devfile/wrong-type',
      at: source.locate([]),
      next: 'Check that this is the file that you meant.',
    });
  }
  recordPlaces(value, source);
  return { value, location: source.location };
}
