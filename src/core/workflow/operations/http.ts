import type { Field } from '../../oam/application/field.js';
import { USE_CONTROLLER } from '../../oam/definitions/runnable.js';
import { type DataMap, stringAt } from '../../objects/data.js';
import { KeelsonError, systemCodeOf, WorkError } from '../../objects/errors.js';
import { readTextStream } from '../../objects/text.js';
import { readDuration } from '../steps/fields.js';
import type { Operation } from './operation.js';

const DEFAULT_TIMEOUT_MS = 30_000;
/** The ledger may have to keep the response. */
const MAX_RESPONSE_BYTES = 4 * 1024 * 1024;
const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];

/** Messages name only the origin of a URL, since the path of a webhook is its password. */
export const request: Operation = {
  read(args) {
    const tls = args.get('tls_config');
    if (tls.entries().length > 0) tls.reject('is not supported', USE_CONTROLLER);
    const url = readUrl(args.get('url'));
    const method = args.get('method').requiredText();
    const details = args.get('request');
    const headers = readHeaders(details.get('header'));
    const isSafe = SAFE_METHODS.includes(method);
    const body = details.get('body').text() || undefined;
    if (body && isSafe)
      details.get('body').reject(`cannot be sent with ${method}`, 'Use POST, or remove it.');
    const timeoutMs = readDuration(details.get('timeout'));
    return {
      effect: describeRequest(method, url),
      isOpenEnded: isSafe,
      isSentOnce: !isSafe,
      perform: ({ signal }) => send(new URL(url), { method, headers, body }, signal, timeoutMs),
    };
  },
  outline: (draft) => ({ effect: describeRequest(stringAt(draft, ['method']), stringAt(draft, ['url'])) }),
};

function describeRequest(method: string | undefined, url = ''): string {
  const destination = URL.canParse(url) ? ` to ${new URL(url).origin}` : '';
  return `sends ${method ? `a ${method}` : 'an HTTP'} request${destination}`;
}

export function readUrl(field: Field): string {
  const text = field.requiredText().trim();
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (text && url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    field.reject('is no HTTP address', 'Write one that starts with https:// or http://.');
  } else if (url?.username || url?.password) {
    field.reject('holds a user name or password', 'Send them in an Authorization header.');
  }
  return text;
}

function readHeaders(field: Field): Headers {
  const headers = new Headers();
  for (const [name, value] of field.entries()) {
    try {
      headers.set(name, value.text() ?? '');
    } catch {
      value.reject('cannot be an HTTP header', 'Remove line breaks and characters outside ASCII.');
    }
  }
  // KubeVela assumes the same.
  if (!headers.has('Content-Type')) headers.set('Content-Type', 'application/json');
  return headers;
}

export async function send(
  url: URL,
  init: RequestInit,
  stop: AbortSignal,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Promise<DataMap> {
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, { ...init, signal: AbortSignal.any([stop, timeout]) });
    return {
      statusCode: response.status,
      body: response.body ? await readTextStream(response.body, url.origin, MAX_RESPONSE_BYTES) : '',
      header: Object.fromEntries(
        Array.from(response.headers, ([name, value]) => [capitalised(name), [value]]),
      ),
    };
  } catch (error) {
    if (error instanceof KeelsonError) throw error;
    const code = error instanceof Error ? systemCodeOf(error.cause) : undefined;
    const reason = timeout.aborted
      ? `no full answer came within ${timeoutMs / 1000} s`
      : (code ?? 'no connection');
    throw new WorkError(`The request to ${url.origin} failed: ${reason}.`, {
      code: 'workflow/request-failed',
      next: 'Check the address. The request is sent from this machine, and not from inside the cluster.',
    });
  }
}

/** `Content-Type`, as templates that were written for Go spell it. */
function capitalised(name: string): string {
  return name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}
