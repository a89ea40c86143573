import { expect, test } from 'vitest';
import { proxyFromEnvironment } from '../../../src/core/cluster/proxy.js';

test.for([
  ['https://api.example.com', '', true],
  ['https://127.0.0.1:6443', '', false],
  ['https://[::1]:6443', '', false],
  ['https://localhost', '', false],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'other.test, Example.com', false],
  ['https://badexample.com', 'example.com', true],
  ['https://example.com', '.example.com', true],
  ['https://api.example.com', '*.example.com', false],
  ['https://api.example.com', 'example.com:443', false],
  ['https://api.example.com:6443', 'example.com:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.2.0/30,192.0.2.0/99', true],
  ['https://192.0.2.7:6443', '192.0.2.7:6443', false],
  ['https://[2001:db8::1]', '2001:db8::/32', false],
] as const)('%s with NO_PROXY=%s is proxied: %s', ([server, NO_PROXY, isProxied]) => {
  const proxy = proxyFromEnvironment(server, { https_proxy: 'proxy.test:3128', NO_PROXY });
  expect(proxy).toBe(isProxied ? 'http://proxy.test:3128' : undefined);
});
