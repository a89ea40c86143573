import type { PageData } from '../core/inspect/page-data.js';
import { ChangeFeed } from './change-feed.js';

const TOKEN_KEY = 'keelson-token';
const SHORTEST_PAUSE_MS = 250;
/** A graph that never stops changing may take about this share of the page's and the server's time. */
const BUSY_SHARE = 0.2;
const RETRY_MS = 2000;

interface LiveEvents {
  /** With `isFollowing`, the server will tell the page of any change to this data. */
  onData(data: PageData, isFollowing: boolean): void;
  onOffline(since: Date, reason: string): void;
  /** Resolves to the token that the reader types. */
  askForToken(wasRefused: boolean): Promise<string>;
}

/** Keeps the page equal to the server's graph, through restarts and outages, for as long as it is open. */
export async function follow(events: LiveEvents): Promise<never> {
  let heardAt = new Date();
  for (;;) {
    let feed: ChangeFeed | undefined;
    try {
      // The graph is shown first, since a proxy may let no WebSocket through.
      events.onData(await load(events), false);
      heardAt = new Date();
      feed = new ChangeFeed(urlOf('api/v1/watch'), sessionStorage.getItem(TOKEN_KEY));
      await followUntilCutOff(feed, events);
    } catch (error) {
      heardAt = feed?.heardAt ?? heardAt;
      feed?.close();
      events.onOffline(heardAt, error instanceof Error ? error.message : String(error));
      await pause(RETRY_MS);
    }
  }
}

async function followUntilCutOff(feed: ChangeFeed, events: LiveEvents): Promise<never> {
  for (;;) {
    await feed.next();
    if (document.hidden)
      await new Promise((shown) => document.addEventListener('visibilitychange', shown, { once: true }));
    const started = performance.now();
    events.onData(await load(events, feed.signal), true);
    const rest = Math.max(SHORTEST_PAUSE_MS, (performance.now() - started) / BUSY_SHARE);
    await Promise.race([pause(rest), feed.ended]);
  }
}

async function load(events: LiveEvents, signal?: AbortSignal): Promise<PageData> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers: HeadersInit = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(urlOf(`page.json${location.search}`), { headers, signal });
  if (response.ok) return response.json();
  if (response.status !== 401) throw new Error(`The server answered ${response.status}.`);
  sessionStorage.setItem(TOKEN_KEY, await events.askForToken(token !== null));
  return load(events, signal);
}

/** The page is the server's root, also where a proxy serves it at a prefix with no final slash. */
function urlOf(path: string): URL {
  return new URL(path, location.origin + location.pathname.replace(/\/?$/, '/'));
}

function pause(ms: number): Promise<void> {
  return new Promise((done) => setTimeout(done, ms));
}
