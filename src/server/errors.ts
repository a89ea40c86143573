import { KeelsonError, WorkError } from '../core/objects/errors.js';

const STATUSES = {
  invalid_argument: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  payload_too_large: 413,
  too_many_requests: 429,
  internal: 500,
  unavailable: 503,
} as const;

type ErrorCode = keyof typeof STATUSES;

const REQUIRED_HEADERS: Partial<Record<ErrorCode, Record<string, string>>> = {
  unauthorized: { 'WWW-Authenticate': 'Bearer' },
  method_not_allowed: { Allow: 'GET, HEAD' },
};

/** A request that cannot be answered, in KubeAtlas's terms. */
export class HttpError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }

  get status(): number {
    return STATUSES[this.code];
  }

  get headers(): Record<string, string> {
    return { 'Content-Type': 'application/json', ...REQUIRED_HEADERS[this.code] };
  }

  get body(): string {
    return JSON.stringify({ error: this.message, code: this.code });
  }
}

/** Nothing for a bug. */
export function asHttpError(error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  if (!(error instanceof KeelsonError)) return undefined;
  const message = [error.message, error.next].filter(Boolean).join(' ');
  return new HttpError(error instanceof WorkError ? 'unavailable' : 'invalid_argument', message);
}
