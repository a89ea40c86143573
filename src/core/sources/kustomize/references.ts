import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { stringAt } from '../../objects/data.js';
import { isFolder } from '../../objects/folders.js';
import { readDocuments } from '../../objects/yaml/read.js';
import { KUSTOMIZATION_NAMES } from '../../project/conventions.js';
import { claimsOfChart } from '../helm/files.js';
import { documentsInString, documentsOrNone, itemsOf, type Located, partOf, textOrNone } from '../located.js';
import type { Claims } from '../types.js';

/** Lists whose entries are files, other kustomizations or remote addresses. */
export const RESOURCE_FIELDS = ['resources', 'bases', 'components'];
/** Lists whose entries are as above or inline YAML, and hold the configuration of plugins. */
export const PLUGIN_FIELDS = ['generators', 'transformers', 'validators'];

const REMOTE = /^(git::|\w+:\/\/|[\w.-]+@[\w.-]+:|(github\.com|gitlab\.com|bitbucket\.org)[/:])/;

export function findKustomization(folder: string): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => join(folder, name)).find((path) => existsSync(path));
}

/** Throws the syntax error of the folder's kustomization, if it has one. */
export function requireValidYaml(folder: string, cwd: string): void {
  const file = findKustomization(folder);
  if (file) readDocuments(textOrNone(file), relative(cwd, file), 'kubectl', []);
}

export function isRemote(reference: string): boolean {
  return REMOTE.test(reference);
}

/** Where a field takes a path or YAML, a line break or a map tells them apart. */
export function isInline(text: string): boolean {
  return /\n|: |^\s*\{/.test(text);
}

export function textsOf(parts: readonly Located[]): Located<string>[] {
  return parts.filter((part): part is Located<string> => typeof part.value === 'string' && part.value !== '');
}

/** The plain files that a kustomization, or the configuration of a built-in plugin, names. */
export function filesNamedBy(settings: Located): Located<string>[] {
  const within = (fields: string[]): Located[] => fields.flatMap((field) => itemsOf(settings, [field]));
  const generators = [settings, ...within(['configMapGenerator', 'secretGenerator'])];
  const withPath = [
    settings,
    partOf(settings, ['openapi']),
    ...within(['patches', 'patchesJson6902', 'replacements']),
  ];
  const keyed = textsOf(generators.flatMap((generator) => itemsOf(generator, ['files'])));
  return textsOf([
    ...within(['crds', 'configurations', 'patches', 'patchesStrategicMerge', 'paths']),
    ...withPath.map((part) => partOf(part, ['path'])),
    partOf(settings, ['targetFilePath']),
    ...generators.flatMap((generator) => [...itemsOf(generator, ['envs']), partOf(generator, ['env'])]),
    // An entry of `files` may start with `key=`.
    ...keyed.map((file) => ({ ...file, value: file.value.slice(file.value.indexOf('=') + 1) })),
  ]).filter(({ value }) => !isInline(value));
}

/** The folder in which Kustomize looks for one of the `helmCharts` before it fetches it. */
export function localChart(folder: string, settings: Located, entry: Located): string | undefined {
  const home = resolve(folder, stringAt(settings.value, ['helmGlobals', 'chartHome']) ?? 'charts');
  const [name = '', version] = ['name', 'version'].map((field) => stringAt(entry.value, [field]));
  return [join(home, `${name}-${version}`, name), join(home, name)].find(isFolder);
}

export function valuesFilesOf(entry: Located): Located<string>[] {
  return textsOf([partOf(entry, ['valuesFile']), ...itemsOf(entry, ['additionalValuesFiles'])]);
}

/** All that a kustomization draws in, however deep. */
export function claimsOfKustomization(top: string): Claims {
  const paths = new Set<string>();
  const folders = new Set([top]);
  let isComplete = true;
  let isFragment = false;

  function claim(folder: string, reference: string): void {
    const path = resolve(folder, reference);
    if (isRemote(reference)) isComplete = false;
    else paths.add(path);
    if (isFolder(path)) folders.add(path);
  }

  // The set grows while it is walked.
  for (const folder of folders) {
    const file = findKustomization(folder);
    if (file) paths.add(file);
    const [settings] = file ? documentsIn(file) : [];
    if (!settings) continue;
    if (folder === top) isFragment = stringAt(settings.value, ['kind']) === 'Component';
    for (const { value } of referencesOf(folder, settings)) claim(folder, value);
    const charts = itemsOf(settings, ['helmCharts']).flatMap(
      (entry) => localChart(folder, settings, entry) ?? [],
    );
    for (const path of charts.flatMap((chart) => [chart, ...claimsOfChart(chart).paths])) paths.add(path);
  }
  return { paths: [...paths], isComplete, isFragment };
}

function referencesOf(folder: string, settings: Located): Located<string>[] {
  const within = (fields: string[]): Located<string>[] =>
    textsOf(fields.flatMap((field) => itemsOf(settings, [field])));
  const plugins = within(PLUGIN_FIELDS);
  const configurations = plugins.flatMap((plugin) =>
    isInline(plugin.value) ? documentsInString(plugin) : documentsIn(resolve(folder, plugin.value)),
  );
  return [
    ...within(RESOURCE_FIELDS),
    ...plugins.filter(({ value }) => !isInline(value)),
    ...[settings, ...configurations].flatMap(filesNamedBy),
    ...itemsOf(settings, ['helmCharts']).flatMap(valuesFilesOf),
  ];
}

function documentsIn(path: string): Located[] {
  return documentsOrNone(textOrNone(path), path);
}
