import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../test/support/cli.js';
import { writeManifests } from './apps.js';
import {
  type Benchmark,
  type Comparison,
  inTempFolder,
  inTurns,
  timeKeelson,
  timeProcess,
} from './measure.js';

const ROUNDS = 21;

const APPFILE = `name: first-app
services:
  web:
    image: nginx:1.27
    port: 80
    svc:
      type: NodePort
      ports: [{port: 80, nodePort: 32017}]
`;

/** Two objects: a ConfigMap and a Deployment that reads it. */
function pair(name: string): string {
  return `apiVersion: v1
kind: ConfigMap
metadata: {name: ${name}}
data: {mode: live}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec:
      containers: [{name: main, image: nginx, envFrom: [{configMapRef: {name: ${name}}}]}]
`;
}

const COMMANDS = [
  {
    name: '`up --dry-run` on a one-service Appfile',
    args: ['up', '--dry-run', '-f', 'vela.yaml'],
    atMost: 3,
  },
  { name: '`graph check` on 50 objects', args: ['graph', 'check', '-f', 'objects.yaml'], atMost: 3 },
  {
    name: '`devfile merge` with a local parent',
    args: ['devfile', 'merge', join(ROOT, 'examples/shop/dev/devfile.yaml')],
    atMost: 3,
  },
  { name: '`check` on 10 objects', args: ['check', '-f', '10/0.yaml'], atMost: 5 },
];

const startup: Benchmark = () =>
  inTempFolder(async (cwd) => {
    writeFileSync(join(cwd, 'vela.yaml'), APPFILE);
    writeFileSync(
      join(cwd, 'objects.yaml'),
      Array.from({ length: 25 }, (_, at) => pair(`app-${at}`)).join('---\n'),
    );
    writeManifests(cwd, 10);
    const bareNode = (): number => timeProcess(process.execPath, ['-e', '']);
    const comparisons: Comparison[] = [];
    for (const { name, args, atMost } of COMMANDS) {
      const times = await inTurns(ROUNDS, () => timeKeelson(args, { cwd }), bareNode);
      comparisons.push({ name, peer: 'bare `node`', atMost, ...times });
    }
    return comparisons;
  });

export default startup;
