import { Credentials } from './credentials.js';
import { selectContext } from './kubeconfig.js';
import { type ClusterName, Reader } from './reader.js';
import { Transport } from './transport.js';
import type { ClusterReader, ConnectOptions } from './types.js';
import { type Cluster, Writer } from './writer.js';

/** Reads the kubeconfig, and sends nothing yet. Idle connections never keep the process alive. */
export async function connectReader(options: ConnectOptions = {}): Promise<ClusterReader> {
  return new Reader(...(await open(options)));
}

/** As `connectReader`, for code that writes. */
export async function connect(options: ConnectOptions = {}): Promise<Cluster> {
  return new Writer(...(await open(options)));
}

async function open(options: ConnectOptions): Promise<[Transport, ClusterName]> {
  const { context, namespace, server, proxyUrl } = await selectContext(options);
  const credentials = new Credentials(() => selectContext({ ...options, context }), options.signal);
  const endpoint = { context, server, proxy: proxyUrl && new URL(proxyUrl).host };
  return [new Transport(endpoint, credentials, options.signal), { context, server, namespace }];
}
