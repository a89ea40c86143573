import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { PortForward } from '@kubernetes/client-node/dist/portforward.js';
import type { Endpoint } from '../../devfile/model/components.js';
import { KeelsonError, systemCodeOf } from '../../objects/errors.js';
import type { ForwardedEndpoint, ReportEvent } from '../events.js';
import type { Container } from './container.js';
import { ConnectionLost, openSocket, paceInput } from './socket.js';

const LOOPBACK = '127.0.0.1';
const WHY_UNUSABLE: Readonly<Record<string, string>> = { EADDRINUSE: 'is taken', EACCES: 'needs privileges' };

export interface ForwardTarget {
  endpoint: Endpoint;
  container: Container;
  /** Ends the connections to this container. */
  signal: AbortSignal;
}

interface Listener {
  server: Server;
  target: ForwardTarget;
}

/** Forwards local ports to endpoints. A port stays open when the Pod is replaced, so that its URL stays the same. */
export class PortForwarder {
  /** By the endpoint's name and port. */
  readonly #listeners = new Map<string, Listener>();

  constructor(private readonly report: ReportEvent) {}

  /** Forwards these, and no others. */
  async forward(targets: readonly ForwardTarget[]): Promise<void> {
    const wanted = new Map(
      targets.map((each) => [`${each.endpoint.name}:${each.endpoint.targetPort}`, each]),
    );
    for (const [key, { server }] of this.#listeners) {
      if (wanted.has(key)) continue;
      server.close();
      this.#listeners.delete(key);
    }
    for (const [key, target] of wanted) {
      const listener = this.#listeners.get(key) ?? (await this.#listen(target));
      listener.target = target;
      this.#listeners.set(key, listener);
    }
    this.report({ type: 'endpoints', endpoints: Array.from(this.#listeners.values(), describe) });
  }

  async #listen(target: ForwardTarget): Promise<Listener> {
    const { name, targetPort } = target.endpoint;
    const server = createServer({ noDelay: true }, (client) => this.#accept(client, listener.target));
    const listener = { server, target };
    try {
      await once(server.listen(targetPort, LOOPBACK), 'listening');
    } catch (error) {
      const reason = WHY_UNUSABLE[systemCodeOf(error) ?? ''];
      if (!reason) throw error;
      await once(server.listen(0, LOOPBACK), 'listening');
      const message = `The local port ${targetPort} ${reason}, so "${name}" gets the port ${portOf(server)}.`;
      this.report({ type: 'note', message });
    }
    return listener;
  }

  async #accept(client: Socket, target: ForwardTarget): Promise<void> {
    // A client that resets its connection is no fault of the loop.
    client.on('error', () => {});
    try {
      await relay(client, target);
    } catch (error) {
      client.destroy();
      // The loop notices a lost connection by itself.
      if (target.signal.aborted || error instanceof ConnectionLost) return;
      if (!(error instanceof KeelsonError)) throw error;
      this.report({ type: 'warnings', problems: error.problems });
    }
  }
}

async function relay(client: Socket, { endpoint, container, signal }: ForwardTarget): Promise<void> {
  const { namespace = '', name = '' } = container.pod.metadata;
  const socket = await openSocket(container.cluster, {
    subresource: 'portforward',
    signal,
    connect: (config, handler) => {
      const forwarder = new PortForward(config, true, handler);
      return forwarder.portForward(namespace, name, [endpoint.targetPort], client, null, client);
    },
  });
  if (client.destroyed) return socket.terminate();
  paceInput(client, socket);
  socket.on('message', () => {
    if (client.writableNeedDrain) socket.pause();
  });
  client.on('drain', () => socket.resume());
  socket.once('close', () => (signal.aborted ? client.destroy() : client.destroySoon()));
  client.once('close', () => {
    socket.resume();
    socket.close();
  });
}

function describe({ server, target }: Listener): ForwardedEndpoint {
  const { name, protocol = 'http', path = '' } = target.endpoint;
  return { name, url: `${protocol}://${LOOPBACK}:${portOf(server)}${path.replace(/^(?=[^/])/, '/')}` };
}

function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}
