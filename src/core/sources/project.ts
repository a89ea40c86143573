import { dirname, isAbsolute, join, resolve } from 'node:path';
import { type DataMap, describeType, isMap, textOf } from '../objects/data.js';
import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { stringifyJson } from '../objects/json.js';
import type { FieldPath } from '../objects/origin.js';
import { didYouMean } from '../objects/suggest.js';
import { readTextFile } from '../objects/text.js';
import { readOneDocument, type YamlDocument } from '../objects/yaml/read.js';
import { PROJECT_FILE } from './files.js';

const FORMAT_VERSION = 1;
const TEXT_FIELDS = ['name', 'namespace'] as const;
const LIST_FIELDS = ['sources', 'definitions', 'rules', 'external'] as const;
const FIELDS: readonly string[] = ['version', ...TEXT_FIELDS, ...LIST_FIELDS];

/** The settings of a `keelson.yaml`. Its paths have been made relative to the working folder. */
export interface Project {
  name?: string;
  namespace?: string;
  sources: string[];
  definitions: string[];
  rules: string[];
  /** Ids of objects that something else creates. */
  external: string[];
}

export const NO_PROJECT: Readonly<Project> = { sources: [], definitions: [], rules: [], external: [] };

export async function readProject(file: string, cwd: string): Promise<Project> {
  const document = readOneDocument(await readTextFile(resolve(cwd, file), file), file, 'core');
  if (!document) return { ...NO_PROJECT };
  const settings = checked(document);
  const list = (field: string): string[] => [settings[field] ?? []].flat() as string[];
  const paths = (field: string): string[] => list(field).map((path) => besideFile(path, file));
  return {
    name: (settings.name ?? undefined) as string | undefined,
    namespace: (settings.namespace ?? undefined) as string | undefined,
    sources: paths('sources'),
    definitions: paths('definitions'),
    rules: paths('rules'),
    external: list('external'),
  };
}

function besideFile(path: string, file: string): string {
  return isAbsolute(path) || path.includes('://') ? path : join(dirname(file), path);
}

function checked(document: YamlDocument): DataMap {
  const settings = document.value;
  if (!isMap(settings)) {
    throw new UserError(`${PROJECT_FILE} must be a map, but is ${describeType(settings)}.`, {
      code: 'project/invalid',
      at: document.origin,
      next: `Its keys are ${FIELDS.join(', ')}.`,
    });
  }
  if (textOf(settings.version ?? FORMAT_VERSION) !== String(FORMAT_VERSION)) {
    throw new UserError(
      `This file has version ${stringifyJson(settings.version)}, which Keelson cannot read.`,
      {
        code: 'project/version',
        at: document.locate(['version']),
        next: `Write \`version: ${FORMAT_VERSION}\`, or upgrade Keelson if a newer release wrote the file.`,
      },
    );
  }
  throwIfErrors(Object.entries(settings).flatMap(([field, value]) => problemsIn(field, value, document)));
  return settings;
}

function problemsIn(field: string, value: unknown, document: YamlDocument): Problem[] {
  const problem = { severity: 'error', code: 'project/invalid' } as const;
  if (!FIELDS.includes(field)) {
    const next = didYouMean(field, FIELDS) ?? `The settings are ${FIELDS.join(', ')}.`;
    return [{ ...problem, message: `"${field}" is no setting.`, at: document.locate([field], 'key'), next }];
  }
  if (field === 'version' || value === null) return [];

  function expectText(item: unknown, path: FieldPath): Problem[] {
    if (typeof item === 'string') return [];
    const message = `Expected a string for ${field}, but found ${describeType(item)}.`;
    return [{ ...problem, message, at: document.locate(path), next: 'Write one value, in quotes.' }];
  }
  const takesList = LIST_FIELDS.some((name) => name === field);
  if (takesList && Array.isArray(value))
    return value.flatMap((item, index) => expectText(item, [field, index]));
  return expectText(value, [field]);
}
