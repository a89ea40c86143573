import type { OutgoingHttpHeaders } from 'node:http';
import type { KubeConfig, User } from '@kubernetes/client-node';
import { isMap, listAt, stringAt, textOf } from '../objects/data.js';
import { messageOf, UserError } from '../objects/errors.js';
import { readTextFile } from '../objects/text.js';
import { percentEncoded } from '../objects/url.js';
import { type Connection, clientConfig, connectionOf } from './client-config.js';
import { runExecPlugin } from './exec-plugin.js';
import { type Entry, pathIn, type SelectedContext } from './kubeconfig.js';
import { oidcToken } from './oidc.js';

/** A Pod's token is replaced on disk well before it expires, so kubectl reads the file again this often. */
const TOKEN_FILE_MS = 60_000;

export interface Authentication extends Connection {
  config: KubeConfig;
  /** In milliseconds since 1970. Absent if the credentials do not say. */
  expiresAt?: number;
}

type Login = Omit<User, 'name'> & Pick<Authentication, 'expiresAt'>;

/** Authenticates once, and again when the result has expired or the server has rejected it. */
export class Credentials {
  readonly #select: () => Promise<SelectedContext>;
  readonly #signal?: AbortSignal;
  #current?: Authentication;
  #renewing?: Promise<Authentication>;

  /** `select` reads the kubeconfig anew, so that a login in another terminal reaches a long run. */
  constructor(select: () => Promise<SelectedContext>, signal?: AbortSignal) {
    this.#select = select;
    this.#signal = signal;
  }

  async current(): Promise<Authentication> {
    const { expiresAt = Number.POSITIVE_INFINITY } = this.#current ?? {};
    if (this.#current && Date.now() < expiresAt) return this.#current;
    this.#renewing ??= this.#renew().finally(() => {
      this.#renewing = undefined;
    });
    return this.#renewing;
  }

  /** Many requests are rejected at once, and only the first of them should run the plugin again. */
  discard(rejected: Authentication): void {
    if (this.#current === rejected) this.#current = undefined;
  }

  async #renew(): Promise<Authentication> {
    this.#current = await authenticate(await this.#select(), this.#signal);
    return this.#current;
  }
}

async function authenticate(selected: SelectedContext, signal?: AbortSignal): Promise<Authentication> {
  const { context, server, proxyUrl, cluster } = selected;
  // Anybody on the network could read credentials that are sent without TLS, so kubectl sends none.
  const { expiresAt, ...user }: Login = server.startsWith('https:') ? await logIn(selected, signal) : {};
  const settings = {
    server,
    proxyUrl,
    caData: stringAt(cluster.fields, ['certificate-authority-data']),
    caFile: pathIn(cluster, 'certificate-authority'),
    tlsServerName: stringAt(cluster.fields, ['tls-server-name']),
    skipTLSVerify: cluster.fields['insecure-skip-tls-verify'] === true,
  };
  try {
    const config = await clientConfig(settings, { name: context, ...user }, impersonationBy(selected.user));
    const connection = await connectionOf(config);
    // A TLS handshake costs more than most requests.
    Object.assign(connection.agent, { keepAlive: true });
    return { ...connection, config, expiresAt };
  } catch (cause) {
    throw new UserError(`Cannot load the credentials of context "${context}": ${messageOf(cause)}.`, {
      code: 'cluster/credentials',
      at: selected.user.origin,
      next: 'Log in again, or correct the kubeconfig.',
      cause,
    });
  }
}

async function logIn(selected: SelectedContext, signal?: AbortSignal): Promise<Login> {
  const { user } = selected;
  const field = (name: string): string | undefined => stringAt(user.fields, [name]);
  const written = {
    token: field('token'),
    username: field('username'),
    password: field('password'),
    certData: field('client-certificate-data'),
    certFile: pathIn(user, 'client-certificate'),
    keyData: field('client-key-data'),
    keyFile: pathIn(user, 'client-key'),
  };
  const tokenFile = pathIn(user, 'tokenFile');
  if (tokenFile) {
    const token = (await readTextFile(tokenFile)).trim();
    return { ...written, token, expiresAt: Date.now() + TOKEN_FILE_MS };
  }
  if (written.token) return written;
  if (stringAt(user.fields, ['auth-provider', 'name']) === 'oidc') {
    return { ...written, ...(await oidcToken(user, signal)) };
  }
  // As with kubectl, credentials in the file take the place of a plugin.
  if (user.fields.exec && !written.username && !written.certData && !written.certFile) {
    const { token, certificate, key, expiresAt } = await runExecPlugin(selected, signal);
    return { token, certData: certificate && btoa(certificate), keyData: key && btoa(key), expiresAt };
  }
  return { ...written, authProvider: user.fields['auth-provider'] };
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
