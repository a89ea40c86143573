import { listAt, stringAt } from '../objects/data.js';
import { type ErrorDetails, messageOf, systemCodeOf, WorkError } from '../objects/errors.js';

/** One field that the server objected to. */
interface StatusCause {
  field?: string;
  message?: string;
}

interface ClusterErrorDetails extends ErrorDetails {
  reason: string;
  status?: number;
  causes?: readonly StatusCause[];
  transient?: boolean;
  retryAfterMs?: number;
}

/** A request that the cluster refused or never answered. */
export class ClusterError extends WorkError {
  /** The server's (`Forbidden`, `Conflict`, `AlreadyExists`, `Invalid`…), `Unreachable` or `UnknownKind`. */
  readonly reason: string;
  /** The HTTP status, where there was a reply. */
  readonly status?: number;
  readonly causes: readonly StatusCause[];
  /** Whether the same request may succeed later. */
  readonly transient: boolean;
  readonly retryAfterMs?: number;

  constructor(message: string, details: ClusterErrorDetails) {
    super(message, details);
    this.reason = details.reason;
    this.status = details.status;
    this.causes = details.causes ?? [];
    this.transient = details.transient ?? false;
    this.retryAfterMs = details.retryAfterMs;
  }
}

export function hasReason(error: unknown, ...reasons: string[]): error is ClusterError {
  return error instanceof ClusterError && reasons.includes(error.reason);
}

/** Proxies and aggregated APIs may answer with a bare status and no reason. */
const REASON_OF_STATUS: Readonly<Record<number, string>> = {
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'NotFound',
  409: 'Conflict',
  410: 'Gone',
};

/** The server answers 500 when an applied object does not fit its schema, and a retry would not help. */
export const SCHEMA_MISMATCH = /failed to (create typed (patch|live)|convert new) object/;

/** That message quotes the offending value, which may be a Secret's. */
const QUOTED_VALUE = /got &value\.valueUnstructured\{.*\}/g;

/** The refusal of a patch that cannot be decoded quotes the whole patched object. */
const QUOTED_OBJECT = /Invalid value: "(?:\{|map\[)[^"\\]*(?:\\.[^"\\]*)*": /g;

function withoutQuotedData(text: string): string {
  return text.replace(QUOTED_VALUE, 'got another type').replace(QUOTED_OBJECT, '');
}

/** The error for a reply that is no success. `body` is its Status object, if it has one. */
export function refusal(context: string, status: number, body: unknown, retryAfterMs?: number): ClusterError {
  const reason = stringAt(body, ['reason']) || REASON_OF_STATUS[status] || 'Unknown';
  const details = { reason, status, retryAfterMs };
  if (status === 401) {
    return new ClusterError(`Cluster "${context}" rejected your credentials, which may have expired.`, {
      ...details,
      code: 'cluster/unauthorized',
      next: 'Log in again, or renew the token or certificate in your kubeconfig.',
    });
  }
  const text = stringAt(body, ['message']) ?? `Cluster "${context}" answered with HTTP status ${status}`;
  const message = `${withoutQuotedData(text).replace(/\.?\s*$/, '')}.`;
  if (status === 403) {
    // Admission answers 403 too, for a full quota or a namespace that is being deleted.
    const next = /\bcannot \w+/.test(text) ? 'Ask for that permission, or use another --context.' : undefined;
    return new ClusterError(message, { ...details, code: 'cluster/forbidden', next });
  }
  const transient = (status === 429 || status >= 500) && !SCHEMA_MISMATCH.test(text);
  return new ClusterError(message, {
    ...details,
    code: transient ? 'cluster/unavailable' : 'cluster/refused',
    transient,
    causes: listAt(body, ['details', 'causes']).map((cause) => ({
      field: stringAt(cause, ['field']),
      message: withoutQuotedData(stringAt(cause, ['message']) ?? ''),
    })),
  });
}

const NETWORK_FAULTS: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was lost',
  EPIPE: 'the connection was lost',
  ENOTFOUND: 'the host name is unknown',
  EAI_AGAIN: 'the host name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ETIMEDOUT: 'it did not answer in time',
};

export interface Endpoint {
  readonly context: string;
  readonly server: string;
  /** The proxy's host and port, without its credentials. */
  readonly proxy?: string;
}

export function needsTls({ context, server }: Endpoint): ClusterError {
  return new ClusterError(
    `Cluster "${context}" wants credentials, but none are sent to ${server}, which has no TLS.`,
    {
      code: 'cluster/unauthorized',
      reason: 'Unauthorized',
      status: 401,
      next: 'Give the cluster an https:// server in your kubeconfig.',
    },
  );
}

export function unreachable({ context, server, proxy }: Endpoint, cause: unknown): ClusterError {
  const fault = NETWORK_FAULTS[systemCodeOf(cause) ?? ''];
  const route = proxy ? `${server} through ${proxy}` : server;
  const why = fault ?? messageOf(cause).split('\n')[0];
  return new ClusterError(`Cannot reach cluster "${context}" at ${route}: ${why}.`, {
    code: 'cluster/unreachable',
    reason: 'Unreachable',
    transient: fault !== undefined,
    next: fault
      ? 'Check that the cluster is running and on your network, or use another --context.'
      : "Check the context's server, certificates, token and proxy in your kubeconfig.",
    cause,
  });
}
