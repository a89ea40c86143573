import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { KubeConfig } from '@kubernetes/client-node';
import pLimit from 'p-limit';
import { parseJson, writeJson } from '../objects/json.js';
import { backoffMs, pause } from './backoff.js';
import type { Authentication, Credentials } from './credentials.js';
import { ClusterError, type Endpoint, hasReason, needsTls, refusal, unreachable } from './errors.js';
import type { CallOptions } from './types.js';

export interface ApiRequest extends CallOptions {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Readonly<Record<string, string | number | boolean | undefined>>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  onWarning?: (message: string) => void;
  beforeAttempt?: () => Promise<void>;
}

type Attempt = Authentication & { signal: AbortSignal };

const RETRY_MS = 30_000;
/** Callers bound their own requests, but several may work side by side. Watches and logs do not count. */
const REQUESTS_AT_ONCE = 32;
/** A cluster that has never answered is more likely misconfigured than restarting, so fail soon. */
const FIRST_CONTACT = { retryMs: 300, silenceMs: 15_000 };
/** The server gives up on a request after 60 s and ends a watch after 75 s, so a longer silence means that the connection is lost. */
const SILENCE_MS = 90_000;

/** HTTP to one API server: authenticated, on kept-alive connections, and retried. */
export class Transport {
  readonly #endpoint: Endpoint;
  readonly #credentials: Credentials;
  readonly #signal?: AbortSignal;
  readonly #limit = pLimit(REQUESTS_AT_ONCE);
  #hasAnswered = false;

  constructor(endpoint: Endpoint, credentials: Credentials, signal?: AbortSignal) {
    this.#endpoint = endpoint;
    this.#credentials = credentials;
    this.#signal = signal;
  }

  async kubeConfig(): Promise<KubeConfig> {
    return (await this.#credentials.current()).config;
  }

  json<T>(request: ApiRequest): Promise<T> {
    return this.#retrying(request, async (attempt) => {
      const text = await this.#limit(async () => textOf(await this.#open(request, attempt, 'gzip')));
      return parseJson(text) as T;
    });
  }

  /** The lines of a reply that may stay open. Only opening it is retried. */
  async *lines(request: ApiRequest, onOpen?: () => void): AsyncGenerator<string> {
    const response = await this.#retrying(request, (attempt) => this.#open(request, attempt, 'identity'));
    onOpen?.();
    let unfinished = '';
    try {
      for await (const chunk of response.setEncoding('utf8')) {
        const lines: string[] = chunk.split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? '';
        yield* lines;
      }
    } catch (error) {
      throw this.#explain(error, request);
    }
    if (unfinished) yield unfinished;
  }

  /** The values of a reply that has one JSON document on each line. */
  async *jsonLines<T>(request: ApiRequest, onOpen?: () => void): AsyncGenerator<T> {
    try {
      for await (const line of this.lines(request, onOpen)) yield parseJson(line) as T;
    } catch (error) {
      throw error instanceof SyntaxError ? this.#explain(error, request) : error;
    }
  }

  async #retrying<T>(request: ApiRequest, run: (attempt: Attempt) => Promise<T>): Promise<T> {
    const signal = AbortSignal.any([this.#signal, request.signal].filter((given) => given !== undefined));
    const started = performance.now();
    let hasRenewed = false;
    for (let failures = 0; ; failures++) {
      signal.throwIfAborted();
      await request.beforeAttempt?.();
      const authentication = await this.#credentials.current();
      try {
        return await run({ ...authentication, signal });
      } catch (thrown) {
        const error = this.#explain(thrown, request);
        if (hasReason(error, 'Unauthorized') && !hasRenewed) {
          this.#credentials.discard(authentication);
          hasRenewed = true;
          continue;
        }
        const limitMs = this.#retryLimitMs(request, error);
        const waitMs = error.retryAfterMs ?? backoffMs(failures);
        if (!error.transient || performance.now() - started + waitMs > limitMs) throw error;
        await pause(waitMs, signal);
      }
    }
  }

  #retryLimitMs({ retryMs = RETRY_MS }: ApiRequest, error: ClusterError): number {
    if (!this.#hasAnswered) return FIRST_CONTACT.retryMs;
    // A short retry limit is meant for an API that is down. A busy API will answer in the end, so it gets longer.
    return error.status === 429 && retryMs > 0 ? Math.max(retryMs, RETRY_MS) : retryMs;
  }

  /** An aborted request fails with the reason that it was aborted for, and never as a network fault. */
  #explain(thrown: unknown, request: ApiRequest): ClusterError {
    this.#signal?.throwIfAborted();
    request.signal?.throwIfAborted();
    if (thrown instanceof ClusterError) return thrown;
    // The parser's own message quotes the reply, which may hold a Secret.
    const cause = thrown instanceof SyntaxError ? new Error('its reply is not JSON') : thrown;
    return unreachable(this.#endpoint, cause);
  }

  async #open(request: ApiRequest, attempt: Attempt, encoding: string): Promise<IncomingMessage> {
    const response = await this.#send(request, attempt, encoding);
    this.#hasAnswered = true;
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300) {
      for (const warning of response.headersDistinct.warning ?? []) request.onWarning?.(warningText(warning));
      return response;
    }
    const body = statusIn(await textOf(response));
    if (status === 401 && this.#endpoint.server.startsWith('http:')) throw needsTls(this.#endpoint);
    throw refusal(this.#endpoint.context, status, body, retryAfterMs(response));
  }

  #send(request: ApiRequest, attempt: Attempt, encoding: string): Promise<IncomingMessage> {
    const { agent, headers, auth, signal } = attempt;
    const url = new URL(this.#endpoint.server + request.path);
    for (const [name, value] of Object.entries(request.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const body = request.body === undefined ? '' : writeJson(request.body);
    const outgoing = (url.protocol === 'http:' ? http : https).request(url, {
      method: request.method,
      agent,
      auth,
      signal,
      timeout: this.#hasAnswered ? SILENCE_MS : FIRST_CONTACT.silenceMs,
      headers: {
        ...headers,
        'user-agent': 'keelson',
        accept: request.accept ?? 'application/json',
        'accept-encoding': encoding,
        'content-type': request.contentType ?? 'application/json',
        'content-length': Buffer.byteLength(body),
      },
    });
    return new Promise((resolve, reject) => {
      outgoing.on('response', resolve).on('error', reject);
      outgoing.on('timeout', () => outgoing.destroy(Object.assign(new Error(), { code: 'ETIMEDOUT' })));
      outgoing.end(body);
    });
  }
}

/** The API server gives a number of seconds, and a proxy in front of it may give a date. */
function retryAfterMs({ headers }: IncomingMessage): number | undefined {
  const value = headers['retry-after'] ?? '';
  const waitMs = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return waitMs > 0 ? waitMs : undefined;
}

/** The header reads `299 - "text"`, in UTF-8 that Node has taken for Latin-1. */
function warningText(header: string): string {
  const text = header.replace(/^\d+ \S+ "|"$/g, '').replace(/\\(.)/g, '$1');
  return Buffer.from(text, 'latin1').toString();
}

/** A proxy may answer with any text, even under a JSON content type. Its HTTP status counts all the same. */
function statusIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function textOf(response: IncomingMessage): Promise<string> {
  const bytes = Buffer.concat(await response.toArray());
  const isCompressed = response.headers['content-encoding'] === 'gzip';
  return (isCompressed ? await promisify(gunzip)(bytes) : bytes).toString();
}
