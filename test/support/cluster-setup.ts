import { openControlPlane, PLANE_PROGRAMS } from './cluster-plane.js';
import { findProgram } from './programs.js';

/** Gives the whole run one control plane. Where its programs are missing, each suite says so itself. */
export default async function setup() {
  if (!process.env.KEELSON_TEST_KUBECONFIG && !PLANE_PROGRAMS.every(findProgram)) return;
  const plane = await openControlPlane();
  process.env.KEELSON_TEST_KUBECONFIG = plane.kubeconfig;
  return () => plane.stop();
}
