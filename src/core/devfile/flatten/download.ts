import { KeelsonError, messageOf, UserError } from '../../objects/errors.js';
import { readTextStream } from '../../objects/text.js';
import { DEVFILE_LIMITS } from '../limits.js';
import { quote } from '../report.js';
import type { Text } from './documents.js';
import { badUri } from './uris.js';

/** The time limit covers the body too, so a server that drips bytes cannot hold a run open. */
export async function download(url: string, seconds: number = DEVFILE_LIMITS.requestSeconds): Promise<Text> {
  checkUrl(url);
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    const response = await fetch(url, { signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      const answer = `${response.status} ${response.statusText}`.trim();
      throw unreachable(url, `the server answered ${answer}`, adviceOnStatus(response.status));
    }
    const text = await readTextStream(response.body, url, DEVFILE_LIMITS.fileBytes);
    // After a redirect, relative uris start from where the text really is.
    return { text, name: url, location: { kind: 'url', url: response.url } };
  } catch (error) {
    if (error instanceof KeelsonError) throw error;
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    const reason = signal.aborted
      ? `no full answer came within ${seconds} s`
      : messageOf(cause) || 'no connection';
    throw unreachable(url, reason, 'Check the address and your connection.');
  }
}

function unreachable(url: string, reason: string, next: string): UserError {
  return new UserError(`Cannot fetch ${url}: ${reason}.`, { code: 'devfile/unreachable', next });
}

function adviceOnStatus(status: number): string {
  if (status === 429 || status >= 500) return 'Try again later.';
  // Git hosts answer 404 for a private repository.
  return 'Check the address. If it needs a login, download the file and refer to it by its path.';
}

function checkUrl(url: string): void {
  if (!URL.canParse(url)) throw badUri(`${quote(url)} is not a valid URL.`, 'Check its host and port.');
  const { username, password, host } = new URL(url);
  if (username || password) {
    throw badUri(
      `The URL on ${host} holds a user name or password, which is not supported.`,
      'Download the file, and refer to it by its path.',
    );
  }
}
