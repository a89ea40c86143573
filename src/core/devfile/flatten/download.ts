import { messageOf, UserError } from '../../objects/errors.js';
import { readTextStream } from '../../objects/text.js';
import { DEVFILE_LIMITS } from '../limits.js';
import { quote } from '../report.js';
import type { Text } from './documents.js';

/** The time limit covers the body too, so a server that drips bytes cannot hold a run open. */
export async function download(url: string, seconds: number = DEVFILE_LIMITS.requestSeconds): Promise<Text> {
  checkUrl(url);
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    const response = await fetch(url, { signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    }
    const text = await readTextStream(response.body, url, DEVFILE_LIMITS.fileBytes);
    // After a redirect, relative uris start from where the text really is.
    return { text, name: url, location: { kind: 'url', url: response.url } };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    const reason = signal.aborted
      ? `no full answer came within ${seconds} s`
      : messageOf(cause) || 'no connection';
    throw new UserError(`Cannot fetch ${url}: ${reason}.`, {
      code: 'devfile/unreachable',
      next: 'Check the address and your connection.',
      cause,
    });
  }
}

function checkUrl(url: string): void {
  const code = 'devfile/invalid-uri';
  if (!URL.canParse(url)) throw new UserError(`${quote(url)} is not a valid URL.`, { code });
  const { username, password, host } = new URL(url);
  if (username || password) {
    throw new UserError(`The URL on ${host} holds a user name or password, which is not supported.`, {
      code,
      next: 'Download the file, and refer to it by its path.',
    });
  }
}
