import { parseArgs } from 'node:util';
import { ControlPlane, PLANE_PROGRAMS } from '../test/support/cluster-plane.js';
import { BUSYBOX } from '../test/support/node/image.js';
import { NODE_PROGRAMS, startRealNode, whyNoNode } from '../test/support/node/real-node.js';
import { findProgram, howToGet } from '../test/support/programs.js';

const { node } = parseArgs({ options: { node: { type: 'boolean' } } }).values;

const absent = (node ? NODE_PROGRAMS : PLANE_PROGRAMS).filter((name) => !findProgram(name));
const obstacle = absent.map(howToGet).join('\n') || (node && whyNoNode());
if (obstacle) {
  console.error(`Cannot start a cluster: ${obstacle}`);
  process.exit(1);
}

console.error('Starting a cluster on loopback…');
const cluster = node ? await startRealNode() : await ControlPlane.start({ context: 'keelson-local' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => cluster.stop());

console.error('Ready. In another terminal, run:\n');
console.log(`export KUBECONFIG=${cluster.kubeconfig}`);
const pods = node ? `Its only image is ${BUSYBOX}.` : 'Pods are reported as ready, but no container runs.';
console.error(`\n${pods} Ctrl-C stops it and removes its data.`);
