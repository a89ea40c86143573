import { once } from 'node:events';
import { get as httpGet } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { Access } from '../../src/server/access.js';
import { configMap } from '../core/history/fixtures.js';
import { serveObjects } from '../support/serve.js';

const TOKEN = 'a-token/of+enough=length';
const PORTAL = 'https://portal.example';

describe('the rules', () => {
  const verdict = (options, headers, url = '/api/v1/dump') =>
    new Access(options).refusalOf({ url, headers })?.code ?? 'ok';

  test.each(['0.0.0.0', '::', '', '192.0.2.1', 'graph.example', '127.0.0.1.example'])(
    'address "%s" needs a token, or the acceptance of none',
    (host) => {
      expect(() => new Access({ host })).toThrow('anyone who can reach this machine');
      expect(() => [new Access({ host, token: TOKEN }), new Access({ host, noAuth: true })]).not.toThrow();
    },
  );

  test.each(['', 'short', 'sixteen or more with spaces'])('token "%s" is refused', (token) => {
    expect(() => new Access({ host: '127.0.0.1', token })).toThrow('at least 16');
  });

  test.each([
    ['localhost:8080', 'ok'],
    ['LOCALHOST', 'ok'],
    ['127.0.0.1:9000', 'ok'],
    ['[::1]:8080', 'ok'],
    ['graph.example:443', 'ok'],
    ['other.example', 'forbidden'],
    ['localhost.other.example', 'forbidden'],
    ['other.example@localhost', 'forbidden'],
    ['192.0.2.1', 'forbidden'],
    [undefined, 'forbidden'],
  ])('on loopback, Host %s is %s', (host, expected) => {
    expect(verdict({ host: '127.0.0.1', allowedHosts: ['Graph.example'] }, { host })).toBe(expected);
  });

  test('off loopback, a name must be listed unless there is a token', () => {
    const open = { host: '0.0.0.0', noAuth: true };
    expect(verdict(open, { host: '192.0.2.1:8080' })).toBe('ok');
    expect(verdict(open, { host: 'graph.example' })).toBe('forbidden');
    expect(verdict(open, { host: 'graph.example' }, '/readyz')).toBe('ok');
    expect(verdict({ ...open, allowedHosts: ['*'] }, { host: 'graph.example' })).toBe('ok');
    expect(verdict({ ...open, token: TOKEN }, { host: 'graph.example' })).toBe('unauthorized');
    expect(
      verdict({ ...open, token: TOKEN }, { host: 'graph.example', authorization: `bearer ${TOKEN}` }),
    ).toBe('ok');
  });

  test.each([
    ['http://localhost:8080', 'ok'],
    [PORTAL, 'ok'],
    ['http://localhost:3000', 'forbidden'],
    ['http://portal.example', 'forbidden'],
    ['null', 'forbidden'],
  ])('Origin %s is %s', (origin, expected) => {
    const options = { host: 'localhost', allowedOrigins: [`${PORTAL}/`] };
    expect(verdict(options, { host: 'localhost:8080', origin })).toBe(expected);
  });
});

describe('a running server', () => {
  test('checks Host and Origin, for HTTP and the WebSocket alike', async () => {
    const { url, get, watch } = await serveObjects([configMap('a')]);
    const [response] = await once(
      httpGet(`${url}/api/v1/dump`, { headers: { host: 'other.example' } }),
      'response',
    );
    expect(response.resume().statusCode).toBe(403);
    expect(await get('dump', { headers: { origin: PORTAL } })).toMatchObject({
      status: 403,
      json: { code: 'forbidden' },
    });
    await expect(watch([], { origin: PORTAL })).rejects.toThrow('403');
    await expect(watch([], { headers: { host: 'other.example' } })).rejects.toThrow('403');
    await watch([], { origin: url });
  });

  test('with a token, answers only probes without it', async () => {
    const { get } = await serveObjects([configMap('a')], { token: TOKEN });
    const statusOf = async (path: string, token = '') =>
      (await get(path, { headers: { authorization: `Bearer ${token}` } })).status;
    for (const path of ['dump', 'openapi.json', '/api/v1alpha1/labels', '/metrics']) {
      expect([await statusOf(path), await statusOf(path, `${TOKEN}x`), await statusOf(path, TOKEN)]).toEqual([
        401, 401, 200,
      ]);
    }
    expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 200]);
    expect(await get('dump', { method: 'OPTIONS' })).toMatchObject({ status: 204, text: '' });
  });

  test("takes a WebSocket's token from a header or a subprotocol, and does not echo it", async () => {
    const { watch } = await serveObjects([configMap('a')], { token: TOKEN });
    await expect(watch()).rejects.toThrow('401');
    await expect(watch(['keelson', 'bearer.d3Jvbmc'])).rejects.toThrow('401');
    await watch([], { headers: { authorization: `Bearer ${TOKEN}` } });
    const { socket } = await watch([`bearer.${Buffer.from(TOKEN).toString('base64url')}`, 'keelson']);
    expect(socket.protocol).toBe('keelson');
  });

  test('answers a request that offers HTTP/2 as any other', async () => {
    const { url } = await serveObjects([configMap('a')], { token: TOKEN });
    async function ask(authorization: string) {
      const headers = { connection: 'Upgrade', upgrade: 'h2c', authorization };
      const [response] = await once(httpGet(`${url}/api/v1/dump`, { headers }), 'response');
      return json(response);
    }
    expect(await ask('')).toMatchObject({ code: 'unauthorized' });
    expect(await ask(`Bearer ${TOKEN}`)).toMatchObject({ resources: [{ name: 'a' }] });
  });

  test('lets the pages of an allowed site read its replies', async () => {
    const { get } = await serveObjects([configMap('a')], { token: TOKEN, allowedOrigins: [PORTAL] });
    const { status, headers } = await get('dump', { method: 'OPTIONS', headers: { origin: PORTAL } });
    expect(status).toBe(204);
    expect(Object.fromEntries(headers)).toMatchObject({
      'access-control-allow-origin': PORTAL,
      'access-control-allow-headers': 'Authorization',
    });
    expect((await get('/healthz')).headers.has('access-control-allow-origin')).toBe(false);
  });
});
