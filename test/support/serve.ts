import { once } from 'node:events';
import { Readable } from 'node:stream';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import type { KubeObject } from '../../src/core/objects/object.js';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import type { ServeOptions } from '../../src/server/serve.js';
import { type RunOptions, startKeelson } from './cli.js';
import { tempFolder } from './files.js';

/** Calls a server. A path that does not start with a slash lies under /api/v1. */
function clientOf(url: string) {
  const urlOf = (path: string) => (path.startsWith('/') ? url + path : `${url}/api/v1/${path}`);
  return {
    url,
    async get(path: string, init?: RequestInit) {
      const response = await fetch(urlOf(path), init);
      const { status, headers } = response;
      const text = await response.text();
      const json = headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
      return { status, headers, text, json };
    },
    /** An open WebSocket and the frames that it has received. It closes when the calling test ends. */
    async watch(protocols: string[] = [], options: object = {}) {
      const socket = new WebSocket(urlOf('watch'), protocols, options);
      const frames = [];
      socket.on('message', (data) => frames.push(JSON.parse(String(data))));
      onTestFinished(() => socket.terminate());
      await once(socket, 'open');
      const send = (frame: object) => socket.send(JSON.stringify(frame));
      /** Returns once the server has dealt with all that was sent, and all that it sent has arrived. */
      async function settle() {
        socket.ping();
        await once(socket, 'pong');
      }
      return { socket, frames, send, settle };
    },
  };
}

/** Runs `keelson graph serve` on a free port of loopback until the calling test ends. */
export function serveCli(args: string[], options?: RunOptions) {
  const port = args.includes('--port') ? [] : ['--port', '0'];
  return untilServing(startKeelson(['graph', 'serve', ...port, ...args], options));
}

/** Waits for a server that has been started, and ends it with the calling test. */
export async function untilServing(running: ReturnType<typeof startKeelson>) {
  onTestFinished(async () => {
    running.child.kill('SIGKILL');
    await running.finished;
  });
  const isUp = () => running.output.stdout.includes('\n');
  await vi.waitUntil(() => isUp() || running.child.exitCode !== null, { timeout: 100_000 });
  if (!isUp()) throw new Error(`The server did not start:\n${(await running.finished).stderr}`);
  return { ...running, ...clientOf(running.output.stdout.trim()) };
}

/** Serves objects, or YAML, in this process until the calling test ends. Only the test changes the graph. */
export async function serveObjects(objects: KubeObject[] | string, options: Partial<ServeOptions> = {}) {
  const { serve } = await import('../../src/server/serve.js');
  const stdin = Readable.from([
    Buffer.from(typeof objects === 'string' ? objects : writeYamlStream(objects)),
  ]);
  const server = await serve({
    open: { sources: { cwd: tempFolder(), files: ['-'], stdin } },
    host: '127.0.0.1',
    port: 0,
    store: 'memory',
    history: { retentionMs: 3_600_000, intervalMs: 50 },
    version: '1.2.3',
    onBug: console.error,
    ...options,
  });
  onTestFinished(server.stop);
  return { ...clientOf(server.url), graph: server.served.graph };
}
