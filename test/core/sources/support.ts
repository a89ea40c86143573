import { execFileSync } from 'node:child_process';
import { beforeEach, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { originOf } from '../../../src/core/objects/object.js';
import { tempFolder } from '../../support/files.js';
import { program } from '../../support/programs.js';

/** Gives each test an empty cache of rendered sources. */
export function useOwnCache() {
  beforeEach(() => {
    vi.stubEnv('XDG_CACHE_HOME', tempFolder());
    onTestFinished(() => void vi.unstubAllEnvs());
  });
}

export const yaml = (...values) =>
  values.map((value) => stringify(value, { aliasDuplicateObjects: false })).join('---\n');

export const configMap = (name, data = {}, namespace?) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace },
  data,
});

export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: nginx:1
          env:
            - {name: MODE, value: live}
`;

/** A chart with one ConfigMap, which shows its release and its value `greeting`. */
export function chart(folder, name = 'hello') {
  return {
    [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
    [`${folder}/values.yaml`]: 'greeting: default\n',
    [`${folder}/templates/map.yaml`]: `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
data:
  fixed: text
  greeting: {{ .Values.greeting | quote }}
`,
  };
}

export const idsIn = (objects) =>
  objects
    .map(({ object: { kind, metadata } }) => `${metadata.namespace ?? ''}/${kind}/${metadata.name}`)
    .sort();

export const named = (bundle, name) => bundle.objects.find(({ object }) => object.metadata.name === name);

/** `file:line` of a field, given with dots. */
export function placeOf(sourced, field) {
  const { file, line } = originOf(
    sourced,
    field.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
  );
  return `${file}:${line}`;
}

export function git(cwd, ...args) {
  execFileSync(program('git'), ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    stdio: 'ignore',
  });
}

export const OWN_URL = 'https://git.invalid/platform/deploy.git';

/** A Git repository with these files committed and tagged v1.0.0. */
export function repository(files) {
  const cwd = tempFolder(files);
  git(cwd, 'init');
  git(cwd, 'remote', 'add', 'origin', 'git@git.invalid:platform/deploy');
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'Add files');
  git(cwd, 'tag', 'v1.0.0');
  return cwd;
}

/** Makes a key, and gives a function that encrypts a Secret's text with it. */
export function sopsKey() {
  const key = execFileSync(program('age-keygen'), { encoding: 'utf8', stdio: 'pipe' });
  const recipient = /age1\w+/.exec(key)[0];
  function encrypt(text, name = 'secret.yaml') {
    const cwd = tempFolder({ [name]: text });
    const only = name.endsWith('.yaml') ? ['--encrypted-regex=^(data|stringData)$'] : [];
    return execFileSync(program('sops'), ['--encrypt', `--age=${recipient}`, ...only, name], {
      cwd,
      encoding: 'utf8',
    });
  }
  return { key, encrypt };
}
