import { once } from 'node:events';
import { connect, createServer, type ListenOptions, type NetConnectOpts } from 'node:net';
import { pipeline } from 'node:stream';

/** Passes connections on. Two of these, joined by a Unix socket, lead into a private network namespace. */
export async function relay(from: ListenOptions, to: NetConnectOpts) {
  const server = createServer({ noDelay: true }, (client) => {
    pipeline(client, connect(to).setNoDelay(), client, () => {});
  });
  await once(server.listen(from), 'listening');
  return server;
}
