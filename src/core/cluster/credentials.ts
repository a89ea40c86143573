import type { OutgoingHttpHeaders } from 'node:http';
import type { Agent, RequestOptions } from 'node:https';
import { checkServerIdentity } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import type { User } from '@kubernetes/client-node';
import { isMap, listAt, stringAt, textOf } from '../objects/data.js';
import { messageOf, UserError } from '../objects/errors.js';
import { readTextFile } from '../objects/text.js';
import { percentEncoded } from '../objects/url.js';
import { runExecPlugin } from './exec-plugin.js';
import { type Entry, pathIn, type SelectedContext } from './kubeconfig.js';

/** What every request to one cluster carries. The agent holds the TLS settings and the proxy. */
export interface Authentication {
  agent: Agent;
  headers: OutgoingHttpHeaders;
  auth?: string | null;
}

/** Authenticates once, and again after the server has rejected the result. */
export class Credentials {
  readonly #select: () => Promise<SelectedContext>;
  readonly #signal?: AbortSignal;
  #current?: Promise<Authentication>;

  /** `select` reads the kubeconfig anew, so that a login in another terminal reaches a long run. */
  constructor(select: () => Promise<SelectedContext>, signal?: AbortSignal) {
    this.#select = select;
    this.#signal = signal;
  }

  current(): Promise<Authentication> {
    this.#current ??= this.#select()
      .then((selected) => authenticate(selected, this.#signal))
      .catch((error: unknown) => {
        this.#current = undefined;
        throw error;
      });
    return this.#current;
  }

  /** Many requests are rejected at once, and only the first of them should run the plugin again. */
  discard(rejected: Promise<Authentication>): void {
    if (this.#current === rejected) this.#current = undefined;
  }
}

async function authenticate(selected: SelectedContext, signal?: AbortSignal): Promise<Authentication> {
  const { context, server, proxyUrl, cluster } = selected;
  const [{ KubeConfig }, user] = await Promise.all([
    import('@kubernetes/client-node/dist/config.js'),
    userOf(selected, signal),
  ]);
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: context,
      server,
      // As with kubectl, the proxy looks up the host name, which may be known only behind it.
      proxyUrl: proxyUrl?.replace(/^socks5:/, 'socks5h:'),
      caData: stringAt(cluster.fields, ['certificate-authority-data']),
      caFile: pathIn(cluster, 'certificate-authority'),
      tlsServerName: stringAt(cluster.fields, ['tls-server-name']),
      // The library takes this as consent to plain HTTP, which `kubectl proxy` serves.
      skipTLSVerify: cluster.fields['insecure-skip-tls-verify'] === true || server.startsWith('http:'),
    },
    user,
  );
  const options: RequestOptions = {};
  try {
    await config.applyToHTTPSOptions(options);
  } catch (cause) {
    throw new UserError(`Cannot load the credentials of context "${context}": ${messageOf(cause)}.`, {
      code: 'cluster/credentials',
      at: selected.user.origin,
      next: 'Log in again, or mend the kubeconfig.',
      cause,
    });
  }
  const serverName = options.servername ?? urlToHttpOptions(new URL(server)).hostname ?? '';
  return {
    agent: configureAgent(options.agent as Agent, serverName),
    headers: { ...(options.headers as OutgoingHttpHeaders), ...impersonationBy(selected.user) },
    auth: options.auth,
  };
}

/** The library has no options for these. */
function configureAgent(agent: Agent, serverName: string): Agent {
  // Through SOCKS, the certificate of a server with an IP address would be checked against "localhost".
  agent.options.checkServerIdentity = (_host, certificate) => checkServerIdentity(serverName, certificate);
  // kubectl trusts an intermediate authority on its own; OpenSSL would ask for the root above it.
  agent.options.allowPartialTrustChain = true;
  // A TLS handshake costs more than most requests.
  return Object.assign(agent, { keepAlive: true });
}

async function userOf(selected: SelectedContext, signal?: AbortSignal): Promise<User> {
  const { user } = selected;
  const field = (name: string): string | undefined => stringAt(user.fields, [name]);
  const tokenFile = pathIn(user, 'tokenFile');
  const token = tokenFile ? (await readTextFile(tokenFile)).trim() : field('token');
  const plugin = user.fields.exec && !token ? await runExecPlugin(selected, signal) : {};
  return {
    name: selected.context,
    token: token || plugin.token,
    certData: plugin.certificate ? btoa(plugin.certificate) : field('client-certificate-data'),
    certFile: pathIn(user, 'client-certificate'),
    keyData: plugin.key ? btoa(plugin.key) : field('client-key-data'),
    keyFile: pathIn(user, 'client-key'),
    username: field('username'),
    password: field('password'),
    authProvider: user.fields['auth-provider'],
  };
}

function impersonationBy({ fields }: Entry): OutgoingHttpHeaders {
  const name = stringAt(fields, ['as']);
  if (!name) return {};
  const uid = stringAt(fields, ['as-uid']);
  const userExtra = isMap(fields['as-user-extra']) ? fields['as-user-extra'] : {};
  const extra = Object.entries(userExtra).map(([key, values]) => {
    return [`impersonate-extra-${percentEncoded(key)}`, listAt(values, []).map(textOf)];
  });
  return {
    ...Object.fromEntries(extra),
    'impersonate-user': name,
    'impersonate-group': listAt(fields, ['as-groups']).map(textOf),
    ...(uid && { 'impersonate-uid': uid }),
  };
}
