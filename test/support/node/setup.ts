import { findProgram } from '../programs.js';
import { NODE_PROGRAMS, startRealNode, whyNoNode } from './real-node.js';

/** Gives the whole run one node. Where there can be none, each suite says so itself. */
export default async function setup() {
  if (process.env.KEELSON_TEST_NODE_KUBECONFIG || !NODE_PROGRAMS.every(findProgram) || whyNoNode()) return;
  const node = await startRealNode();
  process.env.KEELSON_TEST_NODE_KUBECONFIG = node.kubeconfig;
  return node.stop;
}
