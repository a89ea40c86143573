import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { selfSigned } from '../../support/certificate.js';
import { kubeconfigFile } from '../../support/cluster.js';
import { tempFolder } from '../../support/files.js';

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

/**
 * An API server on loopback, for the faults that a real one cannot be made to show on demand. Given a user,
 * it serves TLS, since credentials are sent to no other server.
 */
export async function stubServer(handle: Handler, user?: Record<string, unknown>) {
  const requests: IncomingMessage[] = [];
  function listener(request: IncomingMessage, response: ServerResponse) {
    requests.push(request);
    handle(request, response, new URL(request.url ?? '', 'http://stub'));
  }
  const tls = user && selfSigned(tempFolder());
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const cluster = { server: url, 'certificate-authority': tls?.certFile };
  const kubeconfig = kubeconfigFile({ context: 'stub', cluster, user: user ?? {} });
  return { requests, url, authority: tls?.certFile, kubeconfig };
}
