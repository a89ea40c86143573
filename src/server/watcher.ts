import type { RawData, WebSocket } from 'ws';
import { z } from 'zod';
import type { GraphNode } from '../core/graph/types.js';
import { LEVELS } from '../core/graph/views/view.js';
import { namespaceIn } from './routes/locate.js';

/** How much may be queued for a client, in addition to the system's own socket buffer. */
const MAX_QUEUED_BYTES = 128 * 1024;
const NORMAL_CLOSURE = 1000;
const POLICY_VIOLATION = 1008;

const subscription = z.object({
  type: z.literal('SUBSCRIBE'),
  level: z.enum(LEVELS).default('cluster'),
  cluster: z.string().optional(),
  namespace: z.string().transform(namespaceIn).default(''),
  kind: z.string().optional(),
  name: z.string().optional(),
});
type Subscription = z.output<typeof subscription>;

const clientFrame = z.union([subscription, z.object({ type: z.enum(['UNSUBSCRIBE', 'PING', 'PONG']) })]);

interface WatcherHooks {
  /** The frame that tells a client to fetch everything again. */
  refetchFrame(): string;
  onSkip(): void;
}

/** One WebSocket client. While it is behind, frames are skipped; once it has caught up, it is told to refetch. */
export class Watcher {
  readonly #socket: WebSocket;
  readonly #hooks: WatcherHooks;
  #filter?: Subscription;
  #hasMissed = false;
  #isAlive = true;

  constructor(socket: WebSocket, hooks: WatcherHooks) {
    this.#socket = socket;
    this.#hooks = hooks;
    socket.on('message', (data) => this.#receive(data));
    socket.on('ping', (data) => this.#hasRoom() && socket.pong(data, false, this.#afterWrite));
    socket.on('pong', () => {
      this.#isAlive = true;
    });
    // The library has already closed the connection, with a code that tells the client why.
    socket.on('error', () => {});
  }

  /** A change that names no node goes to every subscriber. */
  notify(frame: string, node?: GraphNode): void {
    if (this.#filter && (!node || isWanted(node, this.#filter))) this.#send(frame);
  }

  /** Ends a connection that has not answered since the last heartbeat. */
  heartbeat(): void {
    if (!this.#isAlive) {
      this.#socket.terminate();
      return;
    }
    this.#isAlive = false;
    // Only a subscriber can show that it is alive, so a client that never subscribes goes too.
    if (!this.#filter) return;
    this.#socket.ping();
    this.#send('{"type":"PING"}');
  }

  #receive(data: RawData): void {
    const frame = parseFrame(data);
    if (!frame) this.#socket.close(POLICY_VIOLATION, 'The frame is not understood.');
    else if (frame.type === 'SUBSCRIBE') this.#filter = frame;
    else if (!this.#filter) this.#socket.close(POLICY_VIOLATION, 'The first frame must be SUBSCRIBE.');
    else if (frame.type === 'PING') this.#send('{"type":"PONG"}');
    else if (frame.type === 'UNSUBSCRIBE') this.#socket.close(NORMAL_CLOSURE);
  }

  #send(frame: string): void {
    if (this.#hasRoom()) this.#socket.send(frame, this.#afterWrite);
  }

  #hasRoom(): boolean {
    if (this.#socket.bufferedAmount < MAX_QUEUED_BYTES) return true;
    this.#hasMissed = true;
    this.#hooks.onSkip();
    return false;
  }

  readonly #afterWrite = (): void => {
    if (!this.#hasMissed || this.#socket.bufferedAmount > MAX_QUEUED_BYTES / 2) return;
    this.#hasMissed = false;
    this.notify(this.#hooks.refetchFrame());
  };
}

function parseFrame(data: RawData): z.output<typeof clientFrame> | undefined {
  try {
    return clientFrame.parse(JSON.parse(data.toString()));
  } catch {
    return undefined;
  }
}

function isWanted(node: GraphNode, { level, cluster, namespace, kind, name }: Subscription): boolean {
  if (cluster && cluster !== node.cluster) return false;
  if (level === 'cluster') return true;
  if (level === 'namespace') return node.namespace === namespace || node.namespace === '';
  return node.namespace === namespace && node.kind === kind && node.name === name;
}
