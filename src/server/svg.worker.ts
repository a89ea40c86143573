import { parentPort, workerData } from 'node:worker_threads';
import { toSvg } from '../core/graph/formats/svg.js';
import { UserError } from '../core/objects/errors.js';

const svg = await toSvg(workerData).catch((error: unknown) => {
  if (error instanceof UserError && error.code === 'graph/too-large') return undefined;
  throw error;
});
parentPort?.postMessage(svg);
