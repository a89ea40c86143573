import { dirname, resolve } from 'node:path';
import { isMap, textOf } from '../objects/data.js';
import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { readTextFile } from '../objects/text.js';
import { readOneDocument } from '../objects/yaml/read.js';
import { Setting } from './settings.js';
import type { ChartEntry, Project, SourceEntry, Values } from './types.js';

const FORMAT_VERSION = 1;
const SHARED_FIELDS = ['name', 'namespace', 'sources', 'values', 'external'];
const PROJECT_FIELDS = [
  'version',
  ...SHARED_FIELDS,
  'definitions',
  'rules',
  'exclude',
  'fold',
  'checks',
  'environments',
];
const ENVIRONMENT_FIELDS = [...SHARED_FIELDS, 'context'];
const CHART_FIELDS = ['chart', 'repo', 'version', 'release', 'namespace', 'values'];

export const NO_PROJECT: Readonly<Project> = {
  sources: [],
  definitions: [],
  rules: [],
  external: [],
  values: [],
  exclude: [],
  fold: [],
  cluster: {},
  environments: [],
  files: [],
};

/** Reads a `keelson.yaml`, and throws all its faults at once. */
export async function readProject(file: string, cwd: string): Promise<Project> {
  const path = resolve(cwd, file);
  const document = readOneDocument(await readTextFile(path, file), file, 'core');
  if (!document) return { ...NO_PROJECT, files: [path] };
  const problems: Problem[] = [];
  const settings = new Setting(document, problems);
  checkVersion(settings.get('version'));
  settings.allowOnly(PROJECT_FIELDS);

  const checks = settings.get('checks');
  const project: Project = {
    ...withSharedSettings(NO_PROJECT, settings),
    definitions: settings.get('definitions').paths(),
    rules: settings.get('rules').paths(),
    exclude: [{ folder: dirname(path), patterns: settings.get('exclude').texts() }],
    fold: settings.get('fold').texts(),
    checks:
      checks.value === undefined ? undefined : { value: checks.value, locate: (at) => checks.locate(at) },
    files: [path],
  };
  const declared = settings.get('environments');
  const environments = declared.keys().map((name) => readEnvironment(name, declared.get(name), project));
  throwIfErrors(problems.sort((a, b) => (a.at?.line ?? 0) - (b.at?.line ?? 0)));
  return { ...project, environments };
}

function checkVersion(version: Setting): void {
  if (textOf(version.value ?? FORMAT_VERSION) === String(FORMAT_VERSION)) return;
  throw new UserError(`This file has version ${textOf(version.value)}, which Keelson cannot read.`, {
    code: 'project/version',
    at: version.locate(),
    next: `Write \`version: ${FORMAT_VERSION}\`, or upgrade Keelson if a newer release wrote the file.`,
  });
}

function readEnvironment(name: string, settings: Setting, project: Project): Project {
  settings.allowOnly(ENVIRONMENT_FIELDS);
  return {
    ...withSharedSettings(project, settings),
    cluster: { context: settings.get('context').text() },
    environment: { name, at: settings.locate() },
  };
}

/**
 * An environment's name, namespace and sources replace the project's. Its values and external objects add
 * to them.
 */
function withSharedSettings(project: Project, settings: Setting): Project {
  const sources = settings.get('sources').items().flatMap(readSource);
  return {
    ...project,
    name: settings.get('name').text() ?? project.name,
    namespace: settings.get('namespace').text() ?? project.namespace,
    sources: sources.length > 0 ? sources : project.sources,
    values: [...project.values, ...readValues(settings.get('values'))],
    external: [...project.external, ...settings.get('external').texts()],
  };
}

function readSource(source: Setting): SourceEntry | [] {
  return (isMap(source.value) ? readChart(source) : source.path()) ?? [];
}

function readChart(source: Setting): ChartEntry | undefined {
  source.allowOnly(CHART_FIELDS);
  if (source.get('chart').value === undefined) {
    source.refuse('This source names no chart.', 'Add `chart:`, or write the source as a plain path.');
  }
  const repo = source.get('repo').text();
  const chart = repo === undefined ? source.get('chart').path() : source.get('chart').text();
  if (chart === undefined) return undefined;
  return {
    chart,
    repo,
    version: source.get('version').text(),
    release: source.get('release').text(),
    namespace: source.get('namespace').text(),
    values: readValues(source.get('values')),
    at: source.locate(['chart']),
  };
}

function readValues(values: Setting): Values[] {
  return values.items().flatMap<Values>((item) => {
    return isMap(item.value)
      ? { value: item.value, locate: (path) => item.locate(path) }
      : (item.path() ?? []);
  });
}
