import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { LineCounter, parseAllDocuments, type Tags } from 'yaml';
import { UserError } from '../../../objects/errors.js';
import { LIMITS } from '../../../objects/limits.js';
import { decodeText, unreadable } from '../../../objects/text.js';
import { recordInput } from '../../run/channel.js';
import { warnAt } from './diagnostics.js';

const DOWNLOAD_SECONDS = 60;
const MAX_ALIASES = 10_000;

/** A constructor cannot await, so another process downloads. */
const DOWNLOADER = `
  fetch(process.argv[1], { signal: AbortSignal.timeout(${DOWNLOAD_SECONDS * 1000}) })
    .then(async (response) => {
      if (!response.ok) throw new Error('the server answered ' + response.status);
      await require('node:stream/promises').pipeline(response.body, require('node:process').stdout);
    })
    .catch((error) => console.error((error.cause ?? error).message));`;

export function readLocation(location: string): string {
  if (/^https?:\/\//i.test(location)) return decodeText(download(location), location);
  recordInput(resolve(location));
  try {
    return decodeText(readFileSync(location), location);
  } catch (error) {
    throw error instanceof UserError ? error : unreadable(location, error);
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

/** Without the timestamp tag, a date stays the text that it was written as. */
function withoutTimestamps(tags: Tags): Tags {
  return tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':timestamp'));
}

/** The non-empty documents of a stream. Read as YAML 1.1 by the package that cdk8s uses, for the same values. */
export function parseStream(text: string, file: string): unknown[] {
  const lineCounter = new LineCounter();
  const options = {
    version: '1.1',
    customTags: withoutTimestamps,
    lineCounter,
    prettyErrors: false,
  } as const;
  const values = parseAllDocuments(text, options).map((document) => {
    for (const { code, message, pos } of document.errors) {
      const { line, col: column } = lineCounter.linePos(pos[0]);
      const at = { file, line, column };
      if (code !== 'DUPLICATE_KEY') {
        throw new UserError(`${file}:${line} is not valid YAML: ${message}.`, { code: 'yaml/syntax', at });
      }
      // Published Helm charts have these, and work.
      warnAt(at, {
        code: 'yaml/duplicate-key',
        message: 'This key is repeated, and its last value wins.',
        next: 'Remove the others.',
      });
    }
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  });
  return values.filter((value) => typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
}
