import { readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { connectReader } from '../../../src/core/cluster/connect.js';
import { missing } from '../../support/programs.js';
import { reply, stubServer } from './stub-server.js';

function idToken(secondsLeft) {
  const claims = JSON.stringify({ exp: Math.floor(Date.now() / 1000) + secondsLeft });
  return `e30.${Buffer.from(claims).toString('base64url')}.c2ln`;
}

/** A provider with an authority of its own, which takes the refresh token `first` from client `cli`. */
async function setUp(settings = {}) {
  const fresh = idToken(3600);
  const provider = await stubServer(async (request, response, { pathname }) => {
    if (pathname !== '/token') return reply(response, 200, { token_endpoint: `${provider.url}/token` });
    const isClient = request.headers.authorization === `Basic ${btoa('cli:hush')}`;
    const isGood = isClient && (await text(request)) === 'grant_type=refresh_token&refresh_token=first';
    if (isGood) reply(response, 200, { id_token: fresh, refresh_token: 'second' });
    else reply(response, 400, { error: 'invalid_grant' });
  }, {});
  const config = {
    'idp-issuer-url': provider.url,
    'idp-certificate-authority': provider.authority,
    'client-id': 'cli',
    'client-secret': 'hush',
    'id-token': idToken(-60),
    'refresh-token': 'first',
    ...settings,
  };
  const user = { 'auth-provider': { name: 'oidc', config } };
  const cluster = await stubServer(
    (request, response) => reply(response, 200, request.headers.authorization),
    user,
  );
  const ask = async () => (await connectReader(cluster)).document('/');
  return { ask, fresh, provider, kubeconfig: cluster.kubeconfig };
}

describe.skipIf(missing('openssl'))('the OIDC auth provider', () => {
  test('refreshes an expired token once, and saves both new tokens', async () => {
    const { ask, fresh, provider, kubeconfig } = await setUp();
    writeFileSync(kubeconfig, `# Mine\n${readFileSync(kubeconfig, 'utf8')}`);
    expect(await ask()).toBe(`Bearer ${fresh}`);
    expect(readFileSync(kubeconfig, 'utf8')).toMatch(/^# Mine\n.*refresh-token"?: "?second/s);
    expect(await ask()).toBe(`Bearer ${fresh}`);
    expect(provider.requests).toHaveLength(2);
  });

  test('says why a token cannot be refreshed', async () => {
    await expect((await setUp({ 'refresh-token': 'used' })).ask()).rejects.toThrow('answered invalid_grant');
    await expect((await setUp({ 'refresh-token': '' })).ask()).rejects.toThrow('has no refresh-token');
  });

  test('does not use up the refresh token while another program writes the kubeconfig', async () => {
    const { ask, provider, kubeconfig } = await setUp();
    writeFileSync(`${kubeconfig}.lock`, '');
    await expect(ask()).rejects.toThrow('cannot be saved');
    expect(provider.requests).toEqual([]);
  });
});
