import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeYamlStream } from '../src/core/objects/yaml/write.js';

/** Five objects that refer to each other by name, key, port, selector and host name. */
function app(number: number): object[] {
  const name = `app-${number}`;
  const labels = { 'app.kubernetes.io/part-of': 'shop', app: name };
  const metadata = { name, namespace: 'shop', labels };
  const container = {
    name: 'main',
    image: 'example/app:1',
    ports: [{ name: 'http', containerPort: 8080 }],
    envFrom: [{ configMapRef: { name } }],
    env: [
      { name: 'TOKEN', valueFrom: { secretKeyRef: { name, key: 'token' } } },
      { name: 'PEER_URL', value: `http://app-${Math.floor(number / 2)}:80` },
    ],
  };
  const template = { metadata: { labels }, spec: { serviceAccountName: name, containers: [container] } };
  const ports = [{ port: 80, targetPort: 'http' }];
  return [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { mode: 'fast' } },
    { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { token: 'example' } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: labels }, template },
    },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports } },
  ];
}

export function manyObjects(count: number): object[] {
  return Array.from({ length: count / 5 }, (_, index) => app(index)).flat();
}

const OBJECTS_PER_FILE = 50_000;

/** Writes one file, or past 50,000 objects a folder of them, and gives its path. */
export function writeManifests(folder: string, count: number): string {
  const target = join(folder, `${count}`);
  mkdirSync(target);
  for (let first = 0; first < count; first += OBJECTS_PER_FILE) {
    const length = Math.min(OBJECTS_PER_FILE, count - first) / 5;
    const objects = Array.from({ length }, (_, index) => app(first / 5 + index)).flat();
    writeFileSync(join(target, `${first}.yaml`), writeYamlStream(objects));
  }
  return count > OBJECTS_PER_FILE ? target : join(target, '0.yaml');
}
