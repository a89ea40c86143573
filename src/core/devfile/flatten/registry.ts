import type { RequestOptions } from '../../objects/download.js';
import { UserError } from '../../objects/errors.js';
import { isHttp, percentEncoded } from '../../objects/url.js';
import { TOKEN_VARIABLE } from '../conventions.js';
import { quote } from '../report.js';
import { badUri } from './uris.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface RegistryOptions {
  /** Tried in order for an `id` with no `registryUrl`. */
  registries?: readonly string[];
  /** A bearer token for the first of them. No other registry gets it, least of all one that only a devfile names. */
  registryToken?: string;
}

/** The address of a route of a registry, such as `devfiles/go/1.2.0`, and the headers to ask with. */
export function registryRequest(
  registry: string,
  route: readonly string[],
  { registries: [first] = [], registryToken }: RegistryOptions,
): RequestOptions & { url: string } {
  if (!isHttp(registry)) throw badUri(`The registry ${quote(registry)} is not an http(s) URL.`);
  // A digest has a colon, which a path may hold as it is.
  const steps = route.map((step) => percentEncoded(step).replaceAll('%3A', ':'));
  const url = [withoutSlash(registry), ...steps].join('/');
  const token = registryToken?.trim();
  const getsToken = token && first !== undefined && withoutSlash(first) === withoutSlash(registry);
  if (!getsToken || !URL.canParse(url))
    return { url, loginAdvice: `Set ${TOKEN_VARIABLE}, and name this registry with the first --registry.` };
  const { protocol, hostname } = new URL(url);
  if (protocol === 'http:' && !LOOPBACK.test(hostname)) {
    throw badToken(
      `is not sent to ${registry}, since plain HTTP would expose it`,
      'Use an https:// URL, or unset it.',
    );
  }
  // The error of an invalid header would quote the token.
  if (/[^!-~]/.test(token))
    throw badToken('holds a character that no token has', 'Set it to the token alone.');
  return { url, headers: { authorization: `Bearer ${token}` }, loginAdvice: `Check ${TOKEN_VARIABLE}.` };
}

function withoutSlash(registry: string): string {
  return registry.replace(/\/$/, '');
}

function badToken(reason: string, next: string): UserError {
  return new UserError(`${TOKEN_VARIABLE} ${reason}.`, { code: 'devfile/registry-token', next });
}
