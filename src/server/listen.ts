import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, isIPv6, type Server } from 'node:net';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { messageOf, UserError, WorkError } from '../core/objects/errors.js';
import type { Access } from './access.js';
import { createApp } from './app.js';
import type { HttpError } from './errors.js';
import { Metrics } from './metrics.js';
import type { Served } from './served.js';
import { Watchers } from './watch.js';

/** Whatever a reply holds, a browser neither runs it nor lends it to another site. The page has its own policy. */
const SAFE_HEADERS = new Map([
  ['Cache-Control', 'no-store'],
  ['Content-Security-Policy', "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
]);

export interface ListenOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** As PEM. */
  tls?: { cert: string; key: string };
  /** Told of an error that a request met, and that is not the client's fault. */
  onBug(error: unknown): void;
}

export interface Listener {
  url: string;
  close(): Promise<void>;
}

/** Opens the port, with `access` in front of both HTTP and the WebSocket. */
export async function listen(served: Served, access: Access, options: ListenOptions): Promise<Listener> {
  const server = options.tls ? tlsServer(options.tls) : createServer();
  const port = await bind(server, options);
  const watchers = new Watchers(served);
  const metrics = new Metrics(served, watchers);
  const answer = getRequestListener(createApp(served, metrics, options.onBug).fetch);

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const started = performance.now();
    response.on('finish', () =>
      metrics.countRequest(response.statusCode, (performance.now() - started) / 1000),
    );
    response.setHeaders(SAFE_HEADERS);
    if (access.sharesWith(request.headers.origin)) {
      response.setHeader('Access-Control-Allow-Origin', request.headers.origin);
      response.setHeader('Access-Control-Allow-Headers', 'Authorization');
    }
    const refusal = access.refusalOf(request);
    if (refusal) response.writeHead(refusal.status, refusal.headers).end(refusal.body);
    else void answer(request, response);
  });
  server.on('upgrade', (request: IncomingMessage, connection: Duplex, head: Buffer) => {
    const refusal = access.refusalOf(request) ?? watchers.refusalOf(request);
    if (refusal) refuseUpgrade(connection, refusal);
    else watchers.accept(request, connection, head);
  });

  return {
    url: `${options.tls ? 'https' : 'http'}://${isIPv6(options.host) ? `[${options.host}]` : options.host}:${port}`,
    async close() {
      watchers.close();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function tlsServer(tls: Required<ListenOptions>['tls']): ReturnType<typeof createTlsServer> {
  try {
    return createTlsServer(tls);
  } catch (cause) {
    throw new UserError(`The certificate and key cannot be used: ${messageOf(cause)}.`, {
      code: 'serve/tls',
      next: 'Give a PEM certificate and its unencrypted PEM key.',
      cause,
    });
  }
}

async function bind(server: Server, { host, port }: ListenOptions): Promise<number> {
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    throw new WorkError(`Cannot listen on port ${port} of ${host}: ${messageOf(cause)}.`, {
      code: 'serve/listen',
      next: 'Choose another --port or --host. With --port 0, any free port is taken.',
      cause,
    });
  });
  return (server.address() as AddressInfo).port;
}

/** Node hands an upgrade over as a bare connection, so the reply is written by hand. */
function refuseUpgrade(connection: Duplex, { status, headers, body }: HttpError): void {
  const fields = { ...headers, 'Content-Length': Buffer.byteLength(body), Connection: 'close' };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
  const close = (): void => void connection.destroy();
  connection
    .on('error', close)
    .end([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...lines, '', body].join('\r\n'), close);
}
