import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { KubeObject } from '../../src/core/objects/object.js';
import { TestCluster } from './cluster.js';
import { tempFolder } from './files.js';
import { BUSYBOX } from './node/image.js';
import { NODE_PROGRAMS, whyNoNode } from './node/real-node.js';
import { missing } from './programs.js';

export { BUSYBOX };

/** For `describe.skipIf(noNode())`. */
export function noNode() {
  if (process.env.KEELSON_TEST_NODE_KUBECONFIG) return false;
  const reason = whyNoNode();
  if (reason) process.stderr.write(`Skipping a suite: ${reason}\n`);
  return reason !== undefined || missing(...NODE_PROGRAMS);
}

/** The run's shared node, as its administrator. It has no Service addresses, DNS or volume provisioner. */
export function realNode() {
  const kubeconfig = process.env.KEELSON_TEST_NODE_KUBECONFIG;
  if (!kubeconfig) throw new Error('Only tests named *.node.test.ts get a node.');
  return new TestCluster(kubeconfig);
}

/** As `container`: it is ready once its script has run `touch /tmp/ready`. */
export const READY_FILE = {
  readinessProbe: { exec: { command: ['test', '-e', '/tmp/ready'] }, periodSeconds: 1, timeoutSeconds: 5 },
};

/** A folder that Pods see as /trace. Lines that they add to /trace/log show what ran, and in which order. */
export function newTrace() {
  const folder = tempFolder({ log: '' });
  return { folder, lines: () => readFileSync(join(folder, 'log'), 'utf8').split('\n').filter(Boolean) };
}

type Fields = Record<string, unknown>;

export interface BusyBoxOptions {
  /** Fields to add to the object's metadata, its spec, the Pod's spec and the container. */
  metadata?: Fields;
  spec?: Fields;
  pod?: Fields & { volumes?: Fields[] };
  container?: Fields & { volumeMounts?: Fields[] };
  trace?: { folder: string };
}

/** A workload labelled `app: NAME`, whose container `main` runs a shell script. A Job or Pod runs it once. */
export function busybox(
  kind: 'Deployment' | 'StatefulSet' | 'DaemonSet' | 'Job' | 'Pod',
  name: string,
  script: string,
  options: BusyBoxOptions = {},
): KubeObject {
  const labels = { app: name };
  const metadata = { name, labels, ...options.metadata };
  const pod = podSpec(script, kind === 'Job' || kind === 'Pod' ? 'Never' : 'Always', options);
  if (kind === 'Pod') return { apiVersion: 'v1', kind, metadata, spec: pod };
  const template = { metadata: { labels }, spec: pod };
  if (kind === 'Job') {
    return { apiVersion: 'batch/v1', kind, metadata, spec: { backoffLimit: 0, template, ...options.spec } };
  }
  const spec = { selector: { matchLabels: labels }, template, ...options.spec };
  return { apiVersion: 'apps/v1', kind, metadata, spec };
}

function podSpec(script: string, restartPolicy: string, { pod, container, trace }: BusyBoxOptions) {
  const main = { name: 'main', image: BUSYBOX, command: ['sh', '-c', script], ...container };
  const spec = { restartPolicy, terminationGracePeriodSeconds: 0, containers: [main], ...pod };
  if (trace) {
    main.volumeMounts = [...(main.volumeMounts ?? []), { name: 'trace', mountPath: '/trace' }];
    spec.volumes = [...(spec.volumes ?? []), { name: 'trace', hostPath: { path: trace.folder } }];
  }
  return spec;
}
