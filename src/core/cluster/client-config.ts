import type { OutgoingHttpHeaders } from 'node:http';
import type { Agent, RequestOptions } from 'node:https';
import { checkServerIdentity, createSecureContext } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import type { Cluster, KubeConfig, User } from '@kubernetes/client-node';
import { systemAuthorities } from './system-authorities.js';

export type TlsSettings = Pick<Cluster, 'server' | 'proxyUrl' | 'caData' | 'caFile' | 'tlsServerName'> & {
  skipTLSVerify?: boolean;
};

/** What every request to one server carries. The agent holds the TLS settings and the proxy. */
export interface Connection {
  agent: Agent;
  headers: OutgoingHttpHeaders;
  auth?: string | null;
}

/** A KubeConfig of @kubernetes/client-node for one server and user, which connects as kubectl would. */
export async function clientConfig(
  settings: TlsSettings,
  user: User,
  headers: OutgoingHttpHeaders = {},
): Promise<KubeConfig> {
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const { server, proxyUrl, caData, caFile, tlsServerName } = settings;
  // The library takes skipTLSVerify as consent to plain HTTP, which `kubectl proxy` serves.
  const skipTLSVerify = settings.skipTLSVerify || server.startsWith('http:');
  const needsAuthorities = !skipTLSVerify && !caData && !caFile;
  const authorities = needsAuthorities ? await systemAuthorities() : undefined;
  const serverName = tlsServerName ?? urlToHttpOptions(new URL(server)).hostname ?? '';

  class Config extends KubeConfig {
    override async applyToHTTPSOptions(options: RequestOptions): Promise<void> {
      await super.applyToHTTPSOptions(options);
      options.headers = { ...options.headers, ...headers };
      const agent = options.agent as Agent;
      // Through SOCKS, the certificate of a server with an IP address would be checked against "localhost".
      agent.options.checkServerIdentity = (_host, certificate) =>
        checkServerIdentity(serverName, certificate);
      // kubectl trusts an intermediate authority on its own; OpenSSL would ask for the root above it.
      agent.options.allowPartialTrustChain = true;
    }
  }

  const config = new Config();
  config.loadFromClusterAndUser(
    {
      ...settings,
      name: user.name,
      skipTLSVerify,
      caData: authorities ? Buffer.from(authorities.join('\n')).toString('base64') : caData,
      // As with kubectl, the proxy looks up the host name, which may be known only behind it.
      proxyUrl: proxyUrl?.replace(/^socks5:/, 'socks5h:'),
    },
    user,
  );
  return config;
}

export async function connectionOf(config: KubeConfig): Promise<Connection> {
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  const agent = options.agent as Agent;
  // Each of dozens of connections would else parse the certificates again, which are hundreds with the system's own.
  agent.options.secureContext = createSecureContext(agent.options);
  return {
    agent,
    headers: options.headers as OutgoingHttpHeaders,
    auth: options.auth,
  };
}
