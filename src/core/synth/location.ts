import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { KeelsonError } from '../objects/errors.js';
import { LIMITS } from '../objects/limits.js';
import { decodeText, unreadable } from '../objects/text.js';
import { isHttp } from '../objects/url.js';
import { recordInput } from './run/channel.js';

const DOWNLOAD_SECONDS = 60;

/** A constructor cannot await, so another process downloads. */
const DOWNLOADER = `
  fetch(process.argv[1], { signal: AbortSignal.timeout(${DOWNLOAD_SECONDS * 1000}) })
    .then(async (response) => {
      if (!response.ok) throw new Error('the server answered ' + response.status);
      await require('node:stream/promises').pipeline(response.body, require('node:process').stdout);
    })
    .catch((error) => console.error((error.cause ?? error).message));`;

/** The text of an HTTP(S) URL, or of a file relative to `folder`. */
export function readLocation(location: string, folder = '.'): string {
  if (isHttp(location)) return decodeText(download(location), location);
  const path = resolve(folder, location);
  recordInput(path);
  try {
    return decodeText(readFileSync(path), location);
  } catch (error) {
    throw error instanceof KeelsonError ? error : unreadable(location, error);
  }
}

function download(url: string): Buffer {
  const { stdout, stderr, error, status } = spawnSync(
    process.execPath,
    ['--no-warnings', '-e', DOWNLOADER, url],
    {
      maxBuffer: LIMITS.fileBytes,
      env: { ...process.env, NODE_OPTIONS: undefined },
    },
  );
  if (status !== 0 || stderr.length > 0) throw unreadable(url, error ?? stderr.toString().trim());
  return stdout;
}
