import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { kubeconfigFile } from '../../support/cluster.js';

export const CONFIG_MAPS = {
  group: '',
  apiVersion: 'v1',
  kind: 'ConfigMap',
  plural: 'configmaps',
  namespaced: true,
  verbs: ['list', 'watch'],
};

type Handler = (request: IncomingMessage, response: ServerResponse, url: URL) => void;

export function reply(response: ServerResponse, status: number, body: unknown, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** An API server on loopback, for the faults that a real one cannot be made to show on demand. */
export async function stubServer(handle: Handler, user: Record<string, unknown> = {}) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response, new URL(request.url ?? '', 'http://stub'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const cluster = { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  return { requests, kubeconfig: kubeconfigFile({ context: 'stub', cluster, user }) };
}
