import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { Picture } from '../core/graph/formats/picture.js';
import { messageOf } from '../core/objects/errors.js';
import { packagePath } from '../core/objects/package.js';
import { HttpError } from './errors.js';

const TIMEOUT_MS = 30_000;
const MAX_WAITING = 4;
const MAX_PNG_BYTES = 64 * 1024 * 1024;
const TOO_LARGE = 'There is too much to draw. Ask for one namespace, or for format=dot.';

const oneAtATime = pLimit(1);

/** A layout can take many seconds, so it runs beside the thread that answers requests. */
export function draw(picture: Picture, format: 'svg' | 'png'): Promise<string | Buffer> {
  if (oneAtATime.pendingCount >= MAX_WAITING) {
    throw new HttpError('too_many_requests', 'Other pictures are being drawn. Try again shortly.');
  }
  return oneAtATime(async () => {
    const svg = await layOut(picture);
    if (svg === undefined) throw new HttpError('payload_too_large', TOO_LARGE);
    return format === 'svg' ? svg : toPng(svg);
  });
}

/** Undefined for a picture that is too large or takes too long. */
async function layOut(picture: Picture): Promise<string | undefined> {
  const worker = new Worker(packagePath('lib', 'server', 'svg.worker.js'), { workerData: picture });
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const drawn = once(worker, 'message', { signal });
  // A layout must not keep a server from stopping.
  worker.unref();
  try {
    const [svg] = await drawn;
    return svg;
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    void worker.terminate();
  }
}

async function toPng(svg: string): Promise<Buffer> {
  const limits = { timeout: TIMEOUT_MS, maxBuffer: MAX_PNG_BYTES };
  const running = promisify(execFile)('rsvg-convert', [], { encoding: 'buffer', ...limits });
  // A failed write shows as the program's failure.
  running.child.stdin?.on('error', () => {}).end(svg);
  const { stdout } = await running.catch((error: unknown) => {
    const advice = 'Install librsvg where the server runs, or ask for format=svg.';
    throw new HttpError(
      'unavailable',
      `PNG needs rsvg-convert, which failed: ${messageOf(error)}. ${advice}`,
    );
  });
  return stdout;
}
