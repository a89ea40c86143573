import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { onTestFinished } from 'vitest';
import { kubeconfigFile, TestCluster } from '../../support/cluster.js';

/**
 * A relay on loopback in front of the real API server. `onRequest` sees each request before it is passed on,
 * and may hold it up, or answer it itself and return true. `onReply` may cut off the server's reply.
 */
export async function tap(real: TestCluster, { onRequest = () => {}, onReply = () => {} } = {}) {
  const { cluster, user } = real.fields;
  const agent = new https.Agent({ ca: readFileSync(cluster['certificate-authority']), keepAlive: true });
  const writes = [];

  async function relay(incoming, outgoing) {
    const body = await buffer(incoming);
    const { method, url } = incoming;
    const isWrite = method !== 'GET' && !url.includes('dryRun') && !url.includes('/leases');
    const request = {
      method,
      url,
      isWrite,
      writeNumber: isWrite ? writes.push(`${method} ${url}`) : undefined,
    };
    if (await onRequest(request, outgoing)) return;
    const headers = { ...incoming.headers, authorization: `Bearer ${user.token}` };
    const [reply] = await once(
      https.request(cluster.server + url, { method, headers, agent }).end(body),
      'response',
    );
    if (/[?&](watch|follow)=/.test(url))
      return pipeline(reply, outgoing.writeHead(reply.statusCode, reply.headers));
    const content = await buffer(reply);
    if (!(await onReply(request, outgoing))) outgoing.writeHead(reply.statusCode, reply.headers).end(content);
  }

  const server = http.createServer((incoming, outgoing) =>
    relay(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    agent.destroy();
  });
  const relayed = { server: `http://127.0.0.1:${server.address().port}` };
  return {
    cluster: new TestCluster(kubeconfigFile({ context: 'tapped', cluster: relayed, user: {} })),
    writes,
  };
}
