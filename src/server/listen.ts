import { once } from 'node:events';
import { createServer, type IncomingMessage, ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, isIPv6, type Server, type Socket } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, UserError, WorkError } from '../core/objects/errors.js';
import type { Access } from './access.js';
import { createApp } from './app.js';
import type { HttpError } from './errors.js';
import { Metrics } from './metrics.js';
import type { Served } from './served.js';
import { Watchers } from './watchers.js';

/** Whatever a reply holds, a browser neither runs it nor lets another site embed it. The page has its own policy. */
const SAFE_HEADERS = new Map([
  ['Cache-Control', 'no-store'],
  ['Content-Security-Policy', "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
]);

const IDLE_MS = 60_000;

export interface ListenOptions {
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** As PEM. */
  tls?: { cert: string; key: string };
  /** Told of an error that a request met, and that is not the client's fault. */
  onBug(error: unknown): void;
}

interface Listener {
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

  function respond(request: IncomingMessage, response: ServerResponse, refusal?: HttpError): void {
    const started = performance.now();
    response.on('finish', () =>
      metrics.countRequest(response.statusCode, (performance.now() - started) / 1000),
    );
    response.setHeaders(SAFE_HEADERS);
    if (access.sharesWith(request.headers.origin)) {
      response.setHeader('Access-Control-Allow-Origin', request.headers.origin);
      response.setHeader('Access-Control-Allow-Headers', 'Authorization');
    }
    if (refusal) response.writeHead(refusal.status, refusal.headers).end(refusal.body);
    else void answer(request, response);
  }

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    respond(request, response, access.refusalOf(request));
  });
  server.on('upgrade', (request: IncomingMessage, connection: Socket, head: Buffer) => {
    // Some clients, such as Java's, offer an upgrade to HTTP/2 with ordinary requests.
    const isWatch = request.headers.upgrade?.toLowerCase() === 'websocket';
    const refusal = access.refusalOf(request) ?? (isWatch ? watchers.refusalOf(request) : undefined);
    if (isWatch && !refusal) watchers.accept(request, connection, head);
    else respond(request, responseOn(connection, request), refusal);
  });

  const scheme = options.tls ? 'https' : 'http';
  const host = isIPv6(options.host) ? `[${options.host}]` : options.host;
  return {
    url: `${scheme}://${host}:${port}`,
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

/** Node hands an upgrade over as a bare connection. To decline it, this gives one ordinary reply and hangs up. */
function responseOn(connection: Socket, request: IncomingMessage): ServerResponse {
  const hangUp = (): void => void connection.destroy();
  connection.on('error', hangUp).setTimeout(IDLE_MS, hangUp);
  const response = new ServerResponse(request);
  response.shouldKeepAlive = false;
  response.assignSocket(connection);
  return response.on('finish', () => connection.destroySoon());
}
