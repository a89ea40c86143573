import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';

const SERVER = /https:\/\/127\.0\.0\.1:(\d+)/;

/** Stands before the API server of a kubeconfig on loopback, and delays each round trip as a distant network does. */
export async function startRelay(kubeconfig: string, roundTripMs: number, folder: string) {
  const text = readFileSync(kubeconfig, 'utf8');
  const port = Number(SERVER.exec(text)?.[1]);

  function forward(from: Socket, to: Socket): void {
    from.on('data', (bytes) => setTimeout(() => to.write(bytes), roundTripMs / 2));
    from.on('close', () => setTimeout(() => to.destroy(), roundTripMs / 2));
    // A client that exits resets its connections.
    from.on('error', () => {});
  }

  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: '127.0.0.1', port, noDelay: true });
    forward(server, client);
    // Opening a TCP connection takes a round trip of its own.
    forward(client.pause(), server);
    setTimeout(() => client.resume(), roundTripMs);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const delayed = join(folder, 'delayed-kubeconfig');
  writeFileSync(delayed, text.replace(SERVER, `https://127.0.0.1:${(relay.address() as AddressInfo).port}`));
  return { kubeconfig: delayed, stop: () => relay.close() };
}
