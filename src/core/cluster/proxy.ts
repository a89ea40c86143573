import { BlockList, isIP } from 'node:net';
import { UserError } from '../objects/errors.js';

const NEVER_PROXIED = ['localhost', '127.0.0.0/8', '::1'];

/** The proxy that kubectl would take from the environment. Clusters are often exempted by address range. */
export function proxyFromEnvironment(server: string, env: NodeJS.ProcessEnv): string | undefined {
  const url = new URL(server);
  const variable = (key: string): string => env[key] || env[key.toLowerCase()] || '';
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = variable(name);
  const exemptions = [...NEVER_PROXIED, ...variable('NO_PROXY').toLowerCase().split(',')];
  if (!proxy || exemptions.some((exemption) => exempts(exemption.trim(), url))) return undefined;
  const proxyUrl = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (URL.canParse(proxyUrl)) return proxyUrl;
  throw new UserError(`${name} is not a URL.`, {
    code: 'cluster/proxy',
    next: 'Set it to http://HOST:PORT.',
  });
}

function exempts(exemption: string, { hostname, port, protocol }: URL): boolean {
  if (exemption === '*') return true;
  const host = hostname.replace(/^\[|\]$/g, '');
  const [network = '', prefix] = exemption.split('/');
  if (isIP(network)) return isInRange(host, network, prefix);

  const [, name, onlyPort] = /^\*?(.+?)(?::(\d+))?$/.exec(exemption) ?? [];
  const serverPort = port || (protocol === 'https:' ? '443' : '80');
  if (!name || (onlyPort && onlyPort !== serverPort)) return false;
  return name.startsWith('.') ? hostname.endsWith(name) : `.${hostname}`.endsWith(`.${name}`);
}

function isInRange(host: string, network: string, prefix?: string): boolean {
  const [family, bits] = isIP(network) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const length = Number(prefix ?? bits);
  if (!Number.isInteger(length) || length < 0 || length > bits) return false;
  const range = new BlockList();
  range.addSubnet(network, length, family);
  return range.check(host, family);
}
