import { ControlPlane, PLANE_PROGRAMS } from '../test/support/cluster-plane.js';
import { findProgram } from '../test/support/programs.js';

const absent = PLANE_PROGRAMS.filter((name) => !findProgram(name));
if (absent.length > 0) {
  console.error(`Not installed: ${absent.join(', ')}. Get them with \`npm run tools\`.`);
  process.exit(1);
}

console.error('Starting a control plane on loopback…');
const plane = await ControlPlane.start({ context: 'keelson-local' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => plane.stop());

console.error('Ready. In another terminal, run:\n');
console.log(`export KUBECONFIG=${plane.kubeconfig}`);
console.error('\nPods are reported as ready, but no container runs. Ctrl-C stops it and removes its data.');
