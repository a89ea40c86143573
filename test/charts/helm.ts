import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { ROOT, run } from '../support/cli.js';
import { program } from '../support/programs.js';

export const CHART = join(ROOT, 'charts/keelson');

export const EVERYTHING = {
  auth: { existingSecret: 'team-token' },
  ingress: { enabled: true, host: 'keelson.example', className: 'nginx', annotations: { team: 'platform' } },
  certManager: { enabled: true, issuerRef: { name: 'ca' } },
  postgres: { cloudNativePG: { enabled: true } },
  extraArgs: ['--rules', '/rules/widgets.yaml'],
  extraEnv: [{ name: 'KEELSON_ALLOW_ORIGINS', value: 'https://portal.example' }],
  extraVolumes: [{ name: 'rules', configMap: { name: 'rules' } }],
  extraVolumeMounts: [{ name: 'rules', mountPath: '/rules' }],
  imagePullSecrets: [{ name: 'pull' }],
  podAnnotations: { team: 'platform' },
  nodeSelector: { pool: 'tools' },
  tolerations: [{ key: 'tools', operator: 'Exists' }],
};

export function helm(args: string[], values: object = {}, env: NodeJS.ProcessEnv = {}) {
  return run(program('helm'), [...args, '--values', '-'], { stdin: JSON.stringify(values), env });
}

export async function render(values: object = {}, { release = 'keelson', namespace = 'tools' } = {}) {
  const { code, stdout, stderr } = await helm(['template', release, CHART, '-n', namespace], values);
  if (code !== 0) throw new Error(stderr);
  const objects = parseAllDocuments(stdout).map((document) => document.toJS());
  return { text: stdout, objects, ofKind: (kind: string) => objects.find((object) => object.kind === kind) };
}
