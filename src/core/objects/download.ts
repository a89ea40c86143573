import { KeelsonError, messageOf, UserError } from './errors.js';
import { decodeText, readBytes } from './text.js';

const DEFAULT_SECONDS = 60;

export interface RequestOptions {
  /** `authorization` does not follow a redirect to another origin. */
  headers?: Record<string, string>;
  /** What to do about the answers 401 and 403, where there is a way to log in. */
  loginAdvice?: string;
}

export interface DownloadOptions extends RequestOptions {
  /** The error codes to report, which belong to the caller's area. */
  codes: { badUrl: string; unreachable: string };
  /** The time limit covers the body too, so a slow server cannot hold a run open. */
  seconds?: number;
  maxBytes?: number;
}

export interface Downloaded {
  text: string;
  /** The address that the text came from, after redirects. */
  url: string;
}

/** Downloads a text file over HTTP or HTTPS. */
export async function download(url: string, options: DownloadOptions): Promise<Downloaded> {
  const downloaded = await downloadBytes(url, options);
  return { text: decodeText(downloaded.bytes, url), url: downloaded.url };
}

export async function downloadBytes(
  url: string,
  options: DownloadOptions,
): Promise<{ bytes: Buffer; url: string }> {
  const { codes, seconds = DEFAULT_SECONDS, maxBytes, headers } = options;
  checkUrl(url, codes.badUrl);
  const unreachable = (reason: string, next: string): UserError =>
    new UserError(`Cannot fetch ${url}: ${reason}.`, { code: codes.unreachable, next });
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    const response = await fetch(url, { signal, headers });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      const answer = `${response.status} ${response.statusText}`.trim();
      throw unreachable(`the server answered ${answer}`, adviceOnStatus(response.status, options));
    }
    return { bytes: await readBytes(response.body, url, maxBytes), url: response.url };
  } catch (error) {
    if (error instanceof KeelsonError) throw error;
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    const reason = signal.aborted
      ? `no full answer came within ${seconds} s`
      : messageOf(cause) || 'no connection';
    throw unreachable(reason, 'Check the address and your connection.');
  }
}

function adviceOnStatus(status: number, { loginAdvice }: RequestOptions): string {
  if (loginAdvice && (status === 401 || status === 403)) return loginAdvice;
  if (status === 429 || status >= 500) return 'Try again later.';
  // Git hosts answer 404 for a private repository.
  return 'Check the address. If it needs a login, download the file and refer to it by its path.';
}

function checkUrl(url: string, code: string): void {
  if (!URL.canParse(url)) {
    throw new UserError(`${JSON.stringify(url)} is not a valid URL.`, {
      code,
      next: 'Check its host and port.',
    });
  }
  const { username, password, host } = new URL(url);
  if (username || password) {
    throw new UserError(`The URL on ${host} holds a user name or password, which is not supported.`, {
      code,
      next: 'Download the file, and refer to it by its path.',
    });
  }
}
