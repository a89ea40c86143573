import { once } from 'node:events';
import { open, rm } from 'node:fs/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { listAt, stringAt, valueAt } from '../objects/data.js';
import { KeelsonError, messageOf, WorkError } from '../objects/errors.js';
import { readTextFile } from '../objects/text.js';
import { clientConfig, connectionOf } from './client-config.js';
import type { Entry } from './kubeconfig.js';
import { proxyFromEnvironment } from './proxy.js';

/** A token that expires sooner than this might do so on its way to the server. */
const EXPIRY_MARGIN_MS = 10_000;
const PROVIDER_MS = 30_000;

type Tokens = { 'id-token': string; 'refresh-token': string };

/**
 * The ID token of a user with the `oidc` auth provider, refreshed if it has expired. The client library's own
 * provider ignores the client secret and the provider's authority, and loses the new refresh token.
 */
export async function oidcToken(
  user: Entry,
  signal?: AbortSignal,
): Promise<{ token: string; expiresAt?: number }> {
  const stored = settingOf(user, 'id-token') ?? '';
  const storedExpiry = expiryOf(stored);
  if (storedExpiry && Date.now() < storedExpiry) return { token: stored, expiresAt: storedExpiry };
  try {
    const token = await withLock(user, async () => {
      const tokens = await refresh(user, signal);
      await save(user, tokens);
      return tokens['id-token'];
    });
    return { token, expiresAt: expiryOf(token) };
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof KeelsonError) throw cause;
    throw new WorkError(`Your OIDC token has expired, and cannot be refreshed: ${messageOf(cause)}.`, {
      code: 'cluster/credentials',
      at: user.origin,
      next: 'Log in again.',
      cause,
    });
  }
}

function settingOf(user: Entry, name: string): string | undefined {
  return stringAt(user.fields, ['auth-provider', 'config', name]) || undefined;
}

function requiredSetting(user: Entry, name: string): string {
  const value = settingOf(user, name);
  if (!value) throw new Error(`the kubeconfig has no ${name}`);
  return value;
}

function expiryOf(token: string): number | undefined {
  try {
    const claims = JSON.parse(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
    return Number(claims.exp) * 1000 - EXPIRY_MARGIN_MS || undefined;
  } catch {
    return undefined;
  }
}

async function refresh(user: Entry, signal?: AbortSignal): Promise<Tokens> {
  const refreshToken = requiredSetting(user, 'refresh-token');
  const issuer = requiredSetting(user, 'idp-issuer-url').replace(/\/$/, '');
  const provider = await askProvider(user, `${issuer}/.well-known/openid-configuration`, { signal });
  const endpoint = stringAt(provider, ['token_endpoint']);
  if (!endpoint) throw new Error('the provider names no token endpoint');

  const [id, secret] = [requiredSetting(user, 'client-id'), settingOf(user, 'client-secret')];
  const form = new URLSearchParams({ grant_type: 'refresh_token', refresh_token: refreshToken });
  const methods = listAt(provider, ['token_endpoint_auth_methods_supported']);
  // Every provider must accept a secret in the header, unless it says that it does not.
  const usesHeader = secret && (methods.length === 0 || methods.includes('client_secret_basic'));
  if (!usesHeader) form.set('client_id', id);
  if (!usesHeader && secret) form.set('client_secret', secret);
  const auth = usesHeader ? `${encodeURIComponent(id)}:${encodeURIComponent(secret)}` : undefined;

  const reply = await askProvider(user, endpoint, { form, auth, signal });
  const idToken = stringAt(reply, ['id_token']);
  if (!idToken) throw new Error('the provider sent no ID token');
  return { 'id-token': idToken, 'refresh-token': stringAt(reply, ['refresh_token']) || refreshToken };
}

async function askProvider(
  user: Entry,
  url: string,
  { form, auth, signal }: { form?: URLSearchParams; auth?: string; signal?: AbortSignal },
): Promise<unknown> {
  const authority = settingOf(user, 'idp-certificate-authority');
  const settings = {
    server: url,
    proxyUrl: proxyFromEnvironment(url, process.env),
    caData: settingOf(user, 'idp-certificate-authority-data'),
    caFile: authority && resolve(user.folder, authority),
  };
  const { agent } = await connectionOf(await clientConfig(settings, { name: 'oidc' }));
  const request = (url.startsWith('http:') ? http : https).request(url, {
    method: form ? 'POST' : 'GET',
    agent,
    auth,
    signal: AbortSignal.any([AbortSignal.timeout(PROVIDER_MS), ...(signal ? [signal] : [])]),
    headers: { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' },
  });
  const [response] = (await once(request.end(form?.toString()), 'response')) as [IncomingMessage];
  // The parser's message would quote the reply, which may hold a token.
  const body = await json(response).catch(() => undefined);
  if (response.statusCode === 200) return body;
  throw new Error(
    `the provider answered ${valueAt(body, ['error']) ?? `with status ${response.statusCode}`}`,
  );
}

/** Takes the lock that kubectl takes. It comes before the refresh, which may use up the stored refresh token. */
async function withLock<T>({ file }: Entry, work: () => Promise<T>): Promise<T> {
  const lock = `${file}.lock`;
  const handle = await open(lock, 'wx').catch((cause: unknown) => {
    throw new WorkError(`Your OIDC token has expired, and a new one cannot be saved: ${messageOf(cause)}.`, {
      code: 'cluster/credentials',
      next: `Make the kubeconfig's folder writable. If no other program is writing there, delete ${lock}.`,
      cause,
    });
  });
  try {
    return await work();
  } finally {
    await handle.close();
    await rm(lock, { force: true });
  }
}

/** Many providers accept a refresh token only once, so kubectl would be locked out if the new one were lost. */
async function save({ file = '', index }: Entry, tokens: Tokens): Promise<void> {
  const [{ parseDocument }, { default: writeFile }] = await Promise.all([
    import('yaml'),
    import('write-file-atomic'),
  ]);
  const document = parseDocument(await readTextFile(file));
  for (const [name, token] of Object.entries(tokens)) {
    document.setIn(['users', index, 'user', 'auth-provider', 'config', name], token);
  }
  await writeFile(file, document.toString({ lineWidth: 0 }));
}
