import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import type { GraphNode } from '../core/graph/types.js';
import { stringifyJson } from '../core/objects/json.js';
import { HttpError } from './errors.js';
import { API_VERSIONS } from './routes/route.js';
import type { Served } from './served.js';
import { Watcher } from './watcher.js';

const PATHS = API_VERSIONS.map((api) => `/api/${api}/watch`);
const MAX_WATCHERS = 256;
const MAX_FRAME_BYTES = 4096;
const HEARTBEAT_MS = 30_000;
const PROTOCOL = 'keelson';

/** Tells WebSocket clients what has changed. They then fetch what they show again. */
export class Watchers {
  /** How many frames were not sent, since their clients were behind. */
  skipped = 0;
  readonly #served: Served;
  readonly #watchers = new Set<Watcher>();
  readonly #unsubscribes: (() => void)[];
  readonly #heartbeats: NodeJS.Timeout;
  readonly #server = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_FRAME_BYTES,
    // Automatic answers would pile up for a client that sends pings and reads nothing.
    autoPong: false,
    // The other protocol on offer is the token, which must not be echoed.
    handleProtocols: (offered) => offered.has(PROTOCOL) && PROTOCOL,
  });

  constructor(served: Served) {
    this.#served = served;
    this.#unsubscribes = [
      served.graph.subscribe(({ node }) => this.#broadcast(node)),
      served.following.subscribe(() => this.#broadcast()),
      served.environments.onOtherChange(() => this.#broadcast()),
    ];
    this.#heartbeats = setInterval(() => {
      for (const watcher of this.#watchers) watcher.heartbeat();
    }, HEARTBEAT_MS);
  }

  get size(): number {
    return this.#watchers.size;
  }

  refusalOf({ url = '' }: IncomingMessage): HttpError | undefined {
    const [path = ''] = url.split('?', 1);
    if (!PATHS.includes(path)) return new HttpError('not_found', `The WebSocket is at ${PATHS[0]}.`);
    if (this.size < MAX_WATCHERS) return undefined;
    return new HttpError('too_many_requests', `The server already has ${MAX_WATCHERS} watchers.`);
  }

  accept(request: IncomingMessage, connection: Duplex, head: Buffer): void {
    this.#server.handleUpgrade(request, connection, head, (socket) => {
      const watcher = new Watcher(socket, {
        refetchFrame: () => this.#frame(),
        onSkip: () => this.skipped++,
      });
      this.#watchers.add(watcher);
      socket.on('close', () => this.#watchers.delete(watcher));
    });
  }

  close(): void {
    clearInterval(this.#heartbeats);
    for (const unsubscribe of this.#unsubscribes) unsubscribe();
    for (const socket of this.#server.clients) socket.terminate();
  }

  #broadcast(node?: GraphNode): void {
    if (this.size === 0) return;
    const frame = this.#frame(node);
    for (const watcher of this.#watchers) watcher.notify(frame, node);
  }

  #frame({ cluster, namespace, kind, name }: Partial<GraphNode> = {}): string {
    const { revision } = this.#served.graph;
    return stringifyJson({
      type: 'GRAPH_UPDATE',
      level: 'cluster',
      cluster,
      namespace,
      kind,
      name,
      revision,
    });
  }
}
