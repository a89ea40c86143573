import { timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { hashOf } from '../core/objects/digest.js';
import { UserError } from '../core/objects/errors.js';
import { isHttp } from '../core/objects/url.js';
import { HttpError } from './errors.js';

const MIN_TOKEN_LENGTH = 16;
/** A browser cannot set a header on a WebSocket, but it can offer this subprotocol. */
const TOKEN_PROTOCOL = /(?:^|,)\s*bearer\.([\w-]+)/;

/** These need no token: the kubelet has none and asks by the pod's address, and the replies reveal nothing. */
const PROBES = ['/healthz', '/readyz'];
/** The page holds no data, and it is where a person types the token. */
const PAGE = '/';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export interface AccessOptions {
  /** The address that the server listens on. */
  host: string;
  token?: string;
  /** Accepts that an address other than loopback has no token. */
  noAuth?: boolean;
  /** Further names by which the server is reached. `*` is any. */
  allowedHosts?: readonly string[];
  /** Other sites whose pages may call the server. */
  allowedOrigins?: readonly string[];
}

interface IncomingRequest {
  method?: string;
  url?: string;
  headers: IncomingHttpHeaders;
}

/** Who may ask the server what. HTTP requests and WebSocket upgrades pass the same check. */
export class Access {
  readonly #isLocal: boolean;
  readonly #token?: Buffer;
  readonly #hosts: readonly string[];
  readonly #origins: readonly string[];

  /** Refuses settings that would open the graph to the network by accident. */
  constructor({ host, token, noAuth, allowedHosts = [], allowedOrigins = [] }: AccessOptions) {
    this.#isLocal = isLoopback(host);
    this.#token = token === undefined ? undefined : digestOf(checkedToken(token));
    this.#hosts = [host, ...allowedHosts].map((name) => hostnameOf(name) ?? name);
    this.#origins = allowedOrigins.map(checkedOrigin);
    if (!this.#isLocal && !this.#token && !noAuth) {
      throw new UserError(`On "${host}", anyone who can reach this machine could read the graph.`, {
        code: 'serve/no-token',
        next: 'Set a token with KEELSON_TOKEN or --token-file, or accept having none with --no-auth.',
      });
    }
  }

  /** The reason to refuse a request, or undefined if it is allowed. */
  refusalOf({ method, url = '', headers }: IncomingRequest): HttpError | undefined {
    const [path = ''] = url.split('?', 1);
    if (PROBES.includes(path)) return undefined;
    if (!this.#acceptsHost(headers.host ?? '')) {
      return new HttpError('forbidden', 'The server does not go by this name. Add it with --allow-host.');
    }
    if (!isSameOrigin(headers) && !this.sharesWith(headers.origin)) {
      return new HttpError(
        'forbidden',
        'Pages of this site may not call the server. Add it with --allow-origin.',
      );
    }
    // A browser's preflight never carries the token.
    if (!this.#token || path === PAGE || method === 'OPTIONS') return undefined;
    if (timingSafeEqual(digestOf(tokenOf(headers)), this.#token)) return undefined;
    return new HttpError('unauthorized', "Send the server's token as `Authorization: Bearer TOKEN`.");
  }

  /** Whether the pages of another site may read the replies. */
  sharesWith(origin: string | undefined): origin is string {
    return origin !== undefined && this.#origins.includes(origin);
  }

  /** Stops DNS rebinding. A site that tries it has no token, and comes by a name, never by an IP address. */
  #acceptsHost(header: string): boolean {
    if (this.#hosts.includes('*') || (this.#token && !this.#isLocal)) return true;
    const name = hostnameOf(header);
    if (name === undefined) return false;
    return isLoopback(name) || this.#hosts.includes(name) || (!this.#isLocal && isIP(name) !== 0);
  }
}

function isLoopback(host: string): boolean {
  const version = isIP(host);
  return version === 0 ? host === 'localhost' : LOOPBACK.check(host, version === 4 ? 'ipv4' : 'ipv6');
}

function hostnameOf(header: string): string | undefined {
  const [, bracketed, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(header.toLowerCase()) ?? [];
  return bracketed ?? plain;
}

/** Behind a proxy that ends TLS the scheme differs, so it is not compared. */
function isSameOrigin({ origin, host }: IncomingHttpHeaders): boolean {
  return origin === undefined || (URL.canParse(origin) && new URL(origin).host === host?.toLowerCase());
}

function tokenOf(headers: IncomingHttpHeaders): string {
  const encoded = TOKEN_PROTOCOL.exec(headers['sec-websocket-protocol'] ?? '')?.[1];
  if (encoded) return Buffer.from(encoded, 'base64url').toString();
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
}

/** A comparison in constant time needs inputs of equal length, which a hash gives. */
function digestOf(text: string): Buffer {
  return hashOf('sha256', text);
}

function checkedToken(token: string): string {
  if (token.length >= MIN_TOKEN_LENGTH && /^[!-~]+$/.test(token)) return token;
  throw new UserError(`The token must be at least ${MIN_TOKEN_LENGTH} ASCII characters, with no space.`, {
    code: 'serve/weak-token',
    next: 'Make one with `openssl rand -hex 32`.',
  });
}

function checkedOrigin(text: string): string {
  if (isHttp(text) && URL.canParse(text)) return new URL(text).origin;
  throw new UserError(`"${text}" is not the origin of a site.`, {
    code: 'serve/origin',
    next: 'Write it as https://portal.example.com.',
  });
}
