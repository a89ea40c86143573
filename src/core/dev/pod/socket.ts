import type { Readable } from 'node:stream';
import type { KubeConfig } from '@kubernetes/client-node';
import { WebSocketHandler } from '@kubernetes/client-node/dist/web-socket-handler.js';
import { WebSocket } from 'ws';
import type { Cluster } from '../../cluster/writer.js';
import { KeelsonError, messageOf, WorkError } from '../../objects/errors.js';

const HANDSHAKE_MS = 30_000;
const PING_MS = 5000;
const MOST_UNANSWERED_PINGS = 3;
const MOST_BUFFERED_BYTES = 1024 * 1024;

/** A stream to a Pod could not be opened, or broke. A new one may work. */
export class ConnectionLost extends WorkError {
  constructor(reason: string) {
    super(`The connection to the Pod was lost: ${reason}.`, { code: 'dev/connection-lost' });
  }
}

interface SocketOptions {
  subresource: 'exec' | 'portforward';
  /** Cuts the connection, even while it is being opened. */
  signal: AbortSignal;
  /** Opens the stream with the `Exec` or `PortForward` of @kubernetes/client-node. */
  connect(config: KubeConfig, handler: WebSocketHandler): Promise<unknown>;
}

/** Opens a WebSocket to a Pod. The library's own has no time limit, and cannot be aborted. */
export async function openSocket(cluster: Cluster, options: SocketOptions): Promise<WebSocket> {
  const { subresource, signal } = options;
  const config = await cluster.kubeConfig();
  let socket: WebSocket | undefined;
  let status: number | undefined;
  const handler = new WebSocketHandler(config, (url, protocols, settings) => {
    signal.throwIfAborted();
    const opening = new WebSocket(url, protocols, { ...settings, handshakeTimeout: HANDSHAKE_MS });
    const cut = (): void => opening.terminate();
    signal.addEventListener('abort', cut);
    opening.once('close', () => signal.removeEventListener('abort', cut));
    opening.once('unexpected-response', (_request, response) => {
      status = response.statusCode;
      cut();
    });
    socket = opening;
    return opening;
  });
  try {
    await options.connect(config, handler);
  } catch (failure) {
    signal.throwIfAborted();
    if (failure instanceof KeelsonError) throw failure;
    if (status === 403) throw forbidden(subresource);
    throw new ConnectionLost(status ? `the server answered ${status}` : reasonOf(failure));
  }
  if (!socket) throw new Error('The client library connected without a socket.');
  return socket;
}

/** The library rejects with the socket's error event, which is no Error. */
function reasonOf(failure: unknown): string {
  const isEvent = typeof failure === 'object' && failure !== null && 'error' in failure;
  return messageOf(isEvent ? failure.error : failure);
}

function forbidden(subresource: string): WorkError {
  return new WorkError(`You may not use pods/${subresource} in this namespace.`, {
    code: 'dev/forbidden',
    next: `Ask for the verbs get and create on pods/${subresource}.`,
  });
}

/** Cuts a socket whose peer has gone silent. After a laptop's sleep, nothing else would show that. */
export function cutWhenSilent(socket: WebSocket): void {
  let unanswered = 0;
  const timer = setInterval(() => {
    if (++unanswered > MOST_UNANSWERED_PINGS) socket.terminate();
    else socket.ping();
  }, PING_MS);
  for (const event of ['pong', 'message']) socket.on(event, () => (unanswered = 0));
  socket.once('close', () => clearInterval(timer));
}

/** The library sends its input as fast as that can be read, so a large file would pile up in memory. */
export function paceInput(input: Readable, socket: WebSocket): void {
  input.on('data', () => {
    if (socket.bufferedAmount < MOST_BUFFERED_BYTES) return;
    input.pause();
    // The callback comes once all that was queued before the ping has been sent.
    socket.ping(undefined, undefined, () => input.resume());
  });
}
