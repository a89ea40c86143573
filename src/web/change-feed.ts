const PING_MS = 2500;
/** Pings are counted rather than time, since a browser slows the timers of a hidden tab. */
const MOST_UNANSWERED_PINGS = 4;

/** The server's WebSocket, which tells when the graph has changed. It ends when the server closes it or falls silent. */
export class ChangeFeed {
  /** When the server last sent anything. */
  heardAt?: Date;
  readonly #ending = new AbortController();
  /** Aborts, with the reason, when the feed ends. */
  readonly signal = this.#ending.signal;
  readonly ended = new Promise((resolve) => this.signal.addEventListener('abort', resolve));
  readonly #socket: WebSocket;
  readonly #pings = setInterval(() => this.#ping(), PING_MS);
  #unansweredPings = 0;
  #hasChanged = false;
  #wake = (): void => {};

  constructor(url: URL, token: string | null) {
    this.#socket = new WebSocket(url.href.replace('http', 'ws'), protocolsFor(token));
    this.#socket.onopen = () => {
      this.#socket.send(JSON.stringify({ type: 'SUBSCRIBE', level: 'cluster' }));
      this.#ping();
    };
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data).type);
    this.#socket.onclose = () => this.close();
  }

  /** Resolves once something has changed since the last call, and rejects once the feed has ended. */
  async next(): Promise<void> {
    if (!this.#hasChanged && !this.signal.aborted) {
      await new Promise<void>((woken) => {
        this.#wake = woken;
      });
    }
    this.signal.throwIfAborted();
    this.#hasChanged = false;
  }

  close(reason = 'The connection for updates is closed.'): void {
    clearInterval(this.#pings);
    this.#ending.abort(new Error(reason));
    // Closing a socket that has not opened makes the browser log a warning.
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.close();
    else this.#socket.onopen = () => this.#socket.close();
    this.#wake();
  }

  #ping(): void {
    if (++this.#unansweredPings > MOST_UNANSWERED_PINGS) this.close('The server has stopped answering.');
    else if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify({ type: 'PING' }));
  }

  #receive(type: string): void {
    // The first frame shows that the subscription holds, and brings a load of whatever changed before it did.
    const isNews = type === 'GRAPH_UPDATE' || this.heardAt === undefined;
    this.heardAt = new Date();
    this.#unansweredPings = 0;
    if (!isNews) return;
    this.#hasChanged = true;
    this.#wake();
  }
}

function protocolsFor(token: string | null): string[] {
  if (token === null) return ['keelson'];
  const base64url = btoa(token).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return ['keelson', `bearer.${base64url}`];
}
