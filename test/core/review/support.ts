import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { reportOf } from '../../../src/core/review/report.js';
import { reviewChange } from '../../../src/core/review/review.js';
import { tempFolder, writeFiles } from '../../support/files.js';

export const object = (apiVersion, kind, name, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});

export const configMap = (name, data) => object('v1', 'ConfigMap', name, { data });

export const service = (name, spec = {}) =>
  object('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port: 80 }], ...spec } });

export function workload(
  name,
  { kind = 'Deployment', container = {}, pod = {}, spec = {}, metadata = {}, app = name } = {},
) {
  const containers = [{ name: 'main', image: 'example.com/web:1', ...container }];
  const template = { metadata: { labels: { app } }, spec: { containers, ...pod } };
  return object(
    'apps/v1',
    kind,
    name,
    { spec: { selector: { matchLabels: { app } }, template, ...spec } },
    metadata,
  );
}

/** The fields of a container that reads one key of the ConfigMap `settings`. */
export const reading = (key) => ({
  env: [{ name: 'MODE', valueFrom: { configMapKeyRef: { name: 'settings', key } } }],
});

export const yaml = (...objects) => objects.map((each) => writeYaml(each)).join('---\n');

export function git(cwd, ...args) {
  const settings = [
    'user.name=test',
    'user.email=test@example.com',
    'commit.gpgsign=false',
    'protocol.file.allow=always',
  ];
  const flags = settings.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...flags, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });
}

export function commit(cwd) {
  git(cwd, 'add', '--all');
  git(cwd, 'commit', '--quiet', '--allow-empty', '--message', 'change');
}

/** A repository with `base` committed on main, and `edits` in its working tree. Null removes a path. */
export function repository(base, edits = {}) {
  const cwd = tempFolder(base);
  git(cwd, 'init', '--quiet', '--initial-branch', 'main');
  commit(cwd);
  for (const [name, text] of Object.entries<string | null>(edits)) {
    if (text === null) rmSync(join(cwd, name), { recursive: true });
    else writeFiles(cwd, { [name]: text });
  }
  return cwd;
}

export function reviewIn(cwd, { base = 'main', fold = [], ...sources } = {}) {
  return reviewChange({ base, fold, sources: { cwd, files: ['.'], ...sources } });
}

export async function reportIn(cwd, options = {}) {
  return reportOf(await reviewIn(cwd, options));
}

/** Compares two lists of objects, with no git. */
export function reviewObjects(before, after, options = {}) {
  const folder = (objects) => tempFolder({ 'app.yaml': yaml(configMap('constant', {}), ...objects) });
  return reviewIn(folder(after), { base: folder(before), ...options });
}

export async function reportObjects(before, after, options = {}) {
  return reportOf(await reviewObjects(before, after, options));
}

export const kustomization = (fields) => writeYaml(fields);

/** A base, and an overlay with its own namespace for each name. */
export function overlays(...names) {
  const entries = names.map((name) => [
    `overlays/${name}/kustomization.yaml`,
    kustomization({ namespace: name, resources: ['../../base'] }),
  ]);
  return {
    'base/kustomization.yaml': kustomization({ resources: ['web.yaml'] }),
    'base/web.yaml': yaml(workload('web'), service('web')),
    ...Object.fromEntries(entries),
  };
}
