import type { PageData } from '../core/inspect/page-data.js';

const TOKEN_KEY = 'keelson-token';
const SHORTEST_PAUSE_MS = 250;
/** A graph that never stops changing may take about this share of the page's and the server's time. */
const BUSY_SHARE = 0.2;
const RETRY_MS = 2000;

interface LiveEvents {
  onData(data: PageData): void;
  onConnection(isLive: boolean, reason?: string): void;
  /** Resolves to the token that the reader types. */
  askForToken(wasRefused: boolean): Promise<string>;
}

/** Keeps the page equal to the server's graph, through restarts and outages, for as long as it is open. */
export async function follow(events: LiveEvents): Promise<never> {
  for (;;) {
    try {
      await followUntilCutOff(events);
    } catch (error) {
      events.onConnection(false, error instanceof Error ? error.message : String(error));
      await pause(RETRY_MS);
    }
  }
}

async function followUntilCutOff(events: LiveEvents): Promise<never> {
  // The graph is shown first, since a proxy may let no WebSocket through.
  events.onData(await load(events));
  const changes = await watch();
  try {
    events.onConnection(true);
    for (;;) {
      await changes.next();
      if (document.hidden)
        await new Promise((shown) => document.addEventListener('visibilitychange', shown, { once: true }));
      const started = performance.now();
      events.onData(await load(events));
      await pause(Math.max(SHORTEST_PAUSE_MS, (performance.now() - started) / BUSY_SHARE));
    }
  } finally {
    changes.close();
  }
}

async function load(events: LiveEvents): Promise<PageData> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const response = await fetch('page.json', { headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (response.ok) return response.json();
  if (response.status !== 401) throw new Error(`The server answered ${response.status}.`);
  sessionStorage.setItem(TOKEN_KEY, await events.askForToken(token !== null));
  return load(events);
}

interface Changes {
  /** Resolves once something has changed since the last call, and rejects once the socket has closed. */
  next(): Promise<void>;
  close(): void;
}

function watch(): Promise<Changes> {
  const url = new URL('api/v1/watch', location.href);
  url.protocol = url.protocol.replace('http', 'ws');
  const socket = new WebSocket(url, protocolsFor(sessionStorage.getItem(TOKEN_KEY)));
  const closed = new Error('The connection for updates is closed.');
  let hasChanged = false;
  let wake = (): void => {};

  async function next(): Promise<void> {
    if (!hasChanged && socket.readyState === WebSocket.OPEN)
      await new Promise<void>((woken) => {
        wake = woken;
      });
    if (socket.readyState !== WebSocket.OPEN) throw closed;
    hasChanged = false;
  }

  socket.onmessage = ({ data }) => {
    if (JSON.parse(data).type === 'PING') return;
    hasChanged = true;
    wake();
  };
  return new Promise((opened, failed) => {
    socket.onopen = () => {
      socket.send(JSON.stringify({ type: 'SUBSCRIBE', level: 'cluster' }));
      // The answer shows that the subscription holds, and brings a load of whatever changed before it did.
      socket.send(JSON.stringify({ type: 'PING' }));
      opened({ next, close: () => socket.close() });
    };
    socket.onclose = () => {
      failed(closed);
      wake();
    };
  });
}

function protocolsFor(token: string | null): string[] {
  if (token === null) return ['keelson'];
  const base64url = btoa(token).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return ['keelson', `bearer.${base64url}`];
}

function pause(ms: number): Promise<void> {
  return new Promise((done) => setTimeout(done, ms));
}
