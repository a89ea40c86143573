import { basename, dirname, join } from 'node:path';
import { type DataMap, isMap, listAt, stringAt, textOf, valueAt } from '../../../objects/data.js';
import { objectsIn } from '../../../objects/manifests.js';
import { originOf, type SourcedObject } from '../../../objects/object.js';
import type { FieldPath, Origin } from '../../../objects/origin.js';
import { decodeText } from '../../../objects/text.js';
import { readDocuments } from '../../../objects/yaml/read.js';
import { scalarsIn } from '../../located.js';
import { ancestors, entryAt, readWithin } from '../../paths.js';
import { isFetched } from '../../tools/fetch.js';
import { NotAvailable } from '../../unseen.js';
import { filesBelow } from '../folders.js';
import { rootOf } from '../repository.js';
import type { Controller, Scope } from '../types.js';
import { matchesGlob } from './directory.js';

const TAG = /\{\{-?\s*(.*?)\s*-?\}\}/g;
const GO_FIELD = /^\.([\w.]+)$|^index \.([\w.]+) (\d+)$/;
const UNDERSTOOD_FIELDS = ['list', 'git', 'matrix'];

/** The parameters for one Application, by their dotted names. */
type Parameters = ReadonlyMap<string, string>;

interface Generation {
  set: SourcedObject;
  scope: Scope;
  /** The user's files that parameters were read from. */
  inputs: string[];
}

export const applicationSet: Controller = {
  expect({ object }) {
    const namespace = stringAt(object, ['spec', 'template', 'spec', 'destination', 'namespace']);
    return { namespace: namespace?.includes('{{') ? undefined : namespace };
  },

  async render(set, scope) {
    const { object } = set;
    if (valueAt(object, ['spec', 'templatePatch'])) throw unsupported('a templatePatch');
    const generation: Generation = { set, scope, inputs: [] };
    const generators = listAt(object, ['spec', 'generators']);
    const all = await Promise.all(generators.map((generator) => generate(generator, generation)));
    const locate = (path: FieldPath): Origin => originOf(set, ['spec', 'template', ...path]);
    const documents = all.flat().map((parameters) => {
      const filled = fill(valueAt(object, ['spec', 'template']), parameters, set) as DataMap | undefined;
      const metadata = {
        ...(isMap(filled?.metadata) && filled.metadata),
        namespace: object.metadata.namespace,
      };
      const value = { apiVersion: object.apiVersion, kind: 'Application', metadata, spec: filled?.spec };
      return { value, origin: locate([]), locate };
    });
    return { objects: objectsIn(documents), inputs: generation.inputs };
  },
};

function unsupported(what: string): NotAvailable {
  return new NotAvailable(`It has ${what}, which only Argo CD can evaluate.`, { code: 'gitops/unsupported' });
}

async function generate(generator: unknown, generation: Generation): Promise<Parameters[]> {
  const { list, git, matrix } = isMap(generator) ? generator : {};
  const other = Object.keys(generator ?? {}).find((field) => !UNDERSTOOD_FIELDS.includes(field));
  if (other) throw unsupported(other === 'selector' ? 'a selector' : `a ${other} generator`);
  if (valueAt(list, ['elementsYaml'])) throw unsupported('elementsYaml');
  // The API server fills a generator's own template with empty fields, so only one that says something counts.
  const template = valueAt(list ?? git ?? matrix, ['template']);
  if ([...scalarsIn(template)].some(([, value]) => value))
    throw unsupported('a generator with a template of its own');
  if (list) return listAt(list, ['elements']).map(flattened);
  if (git) return generateFromGit(git, generation);

  const [first, second] = listAt(matrix, ['generators']);
  const rows = await Promise.all(
    (await generate(first, generation)).map(async (outer) => {
      const inner = await generate(fill(second, outer, generation.set), generation);
      return inner.map((parameters): Parameters => new Map([...parameters, ...outer]));
    }),
  );
  return rows.flat();
}

async function generateFromGit(git: unknown, { set, scope, inputs }: Generation): Promise<Parameters[]> {
  const isForFiles = listAt(git, ['files']).length > 0;
  const rules = listAt(git, [isForFiles ? 'files' : 'directories']);
  const patternOf = (rule: unknown): string => (stringAt(rule, ['path']) ?? '').replace(/^\.\//, '');
  const isListed = (name: string): boolean => {
    const matching = rules.filter((rule) => matchesGlob(name, patternOf(rule), isForFiles ? '.*' : '[^/]*'));
    return matching.length > 0 && !matching.some((rule) => valueAt(rule, ['exclude']) === true);
  };
  const [url, ref] = ['repoURL', 'revision'].map((field) => stringAt(git, [field]));
  const hint = dirname(patternOf(rules[0]).replace(/[*?{].*/, '*'));
  const root = await rootOf({ url, ref, path: hint }, set, scope);
  const files = filesBelow(root, 'enter');
  const prefix = stringAt(git, ['pathParamPrefix']);
  const withValues = (parameters: Parameters): Parameters =>
    new Map([...parameters, ...flattened({ values: fill(valueAt(git, ['values']) ?? {}, parameters, set) })]);

  if (!isForFiles) {
    const folders = new Set(
      files.flatMap((name) => [...ancestors(dirname(name))]).filter((folder) => folder !== '.'),
    );
    return [...folders]
      .filter(isListed)
      .map((folder) => withValues(pathParameters(folder, undefined, prefix)));
  }
  return files.filter(isListed).flatMap((name) => {
    const file = entryAt(join(root, name), scope.context.cwd);
    if (!isFetched(root)) inputs.push(file.path);
    const text = decodeText(readWithin(root, file, set.origin), file.name);
    const entries = [readDocuments(text, file.name, 'kubectl', [])[0]?.value ?? {}].flat();
    return entries.map((entry) =>
      withValues(new Map([...flattened(entry), ...pathParameters(dirname(name), basename(name), prefix)])),
    );
  });
}

function pathParameters(
  folder: string,
  filename: string | undefined,
  prefix: string | undefined,
): Parameters {
  const normalised = (name: string): string => name.toLowerCase().replace(/[^a-z0-9.-]/g, '-');
  const path = {
    path: folder,
    basename: basename(folder),
    basenameNormalized: normalised(basename(folder)),
    segments: folder.split('/'),
    ...(filename !== undefined && { filename, filenameNormalized: normalised(filename) }),
  };
  const start = prefix ? `${prefix}.path` : 'path';
  // The older syntax has `path` and `path[0]` for what Go templates call `.path.path` and `.path.segments`.
  const older = path.segments.map((segment, index) => [`${start}[${index}]`, segment] as const);
  return new Map([...flattened({ [start]: path }), [start, folder], ...older]);
}

function flattened(value: unknown): Parameters {
  return new Map([...scalarsIn(value)].map(([path, scalar]) => [path.join('.'), textOf(scalar)]));
}

/** Fills in plain parameters. Anything more would take a template engine. */
function fill(value: unknown, parameters: Parameters, set: SourcedObject): unknown {
  if (Array.isArray(value)) return value.map((item) => fill(item, parameters, set));
  if (isMap(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [fill(key, parameters, set), fill(item, parameters, set)]),
    );
  }
  if (typeof value !== 'string') return value;
  return value.replace(TAG, (tag, expression: string) => {
    if (valueAt(set.object, ['spec', 'goTemplate']) !== true) return parameters.get(expression) ?? tag;
    const [, field, list, index] = GO_FIELD.exec(expression) ?? [];
    const found = parameters.get(field ?? `${list}.${index}`);
    if (found === undefined) throw unsupported(`the expression ${tag}`);
    return found;
  });
}
