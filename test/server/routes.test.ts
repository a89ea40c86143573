import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { configMap } from '../core/history/fixtures.js';
import { missing } from '../support/programs.js';
import { serveObjects } from '../support/serve.js';

const OBJECTS = readFileSync(new URL('objects.yaml', import.meta.url), 'utf8');
const WEB = 'shop/Deployment/web';
const PROBE = 'shop/Pod/<script>probe</script>';
const ODD_ROLE = encodeURIComponent('team:a/b');

const withIds = (...ids: string[]) => ids.map((id) => ({ id }));

/** A request, and part of its reply. */
const ANSWERS: [string, object][] = [
  ['graph?level=cluster', { level: 'cluster', nodes: withIds('_cluster', 'farm', 'shop') }],
  ['graph?level=cluster&label.tier=front', { nodes: [{ id: 'shop', children_count: 2 }] }],
  [
    'graph?level=namespace&namespace=shop&label.tier=front',
    { nodes: withIds(WEB, 'shop/Service/web'), edges: [{ to: WEB, type: 'SELECTS', count: 1 }] },
  ],
  [
    'graph?level=workload&namespace=shop&kind=Deployment&name=web',
    {
      nodes: [
        { label: '(missing) shop/ConfigMap/absent' },
        ...withIds(WEB, 'shop/Secret/login', 'shop/ServiceAccount/web'),
      ],
    },
  ],
  [
    'graph?level=resource&id=shop/Secret/login',
    { nodes: withIds('shop/Secret/login', WEB), mermaid: expect.stringContaining('flowchart TD') },
  ],
  ['dump?namespace=farm', { resources: withIds('farm/ConfigMap/egg', 'farm/ConfigMap/hen') }],
  ['resources/shop/Secret/login', { resource: { name: 'login' }, incoming: [{ from: WEB }], outgoing: [] }],
  [`resources/_/ClusterRole/${ODD_ROLE}`, { resource: { id: '/ClusterRole/team:a/b', namespace: '' } }],
  [`resource?id=${encodeURIComponent(PROBE)}`, { resource: { id: PROBE } }],
  ['resources/shop/ConfigMap/absent/incoming', [{ from: WEB, type: 'USES_CONFIGMAP' }]],
  ['resources/shop/Service/web/outgoing', [{ to: WEB, type: 'SELECTS' }]],
  ['search?q=WEB+kind:service', { matches: withIds('shop/Service/web'), total: 1, truncated: false }],
  ['search?q=ns:farm&limit=1', { matches: withIds('farm/ConfigMap/egg'), total: 2, truncated: true }],
  ['labels', { labels: [{ key: 'tier', resourceCount: 3, valueCount: 2 }, { key: 'app' }], count: 2 }],
  [
    'blast-radius/shop/Secret/login?edge_types=USES_SECRET,SELECTS&max_depth=99',
    {
      affected: [
        { id: WEB, depth: 1 },
        { id: 'shop/Service/web', depth: 2 },
      ],
      count: 2,
      maxDepth: 10,
    },
  ],
  [
    'blast-radius/shop/ConfigMap/absent?max_depth=1&include_source=true',
    { source: { missing: true }, affected: withIds('shop/ConfigMap/absent', WEB) },
  ],
  [
    'findings?namespace=shop',
    {
      findings: [
        { holder: WEB, target: 'shop/ConfigMap/absent', at: { line: 19 } },
        { code: 'values/invalid', at: { line: 74 } },
      ],
    },
  ],
  ['unused?namespace=shop', { unused: withIds('shop/ConfigMap/spare'), count: 1 }],
  ['orphans?namespace=shop', { reports: [{ resource: { id: PROBE }, reason: 'standalone_pod' }], count: 1 }],
  ['cycles', { cycles: [{ members: [{ name: 'egg' }, { name: 'hen' }], category: 'unknown' }], count: 1 }],
  ['cycles?namespace=shop', { cycles: [] }],
  [
    'rbac/serviceaccount/shop/web/permissions',
    {
      bindings: [
        { binding: { name: 'reads' }, role: { kind: 'Role', name: 'reader' }, rules: [{ verbs: ['get'] }] },
      ],
    },
  ],
  [
    'rbac/role/shop/reader/subjects',
    { bindings: [{ subjects: [{ kind: 'ServiceAccount', namespace: 'shop' }] }] },
  ],
  [`rbac/clusterrole/${ODD_ROLE}/subjects`, { bindings: [{ subjects: [{ kind: 'Group', name: 'team' }] }] }],
  [
    'networkpolicy/shop/guard/selected',
    { networkPolicy: { name: 'guard' }, selected: withIds(WEB), count: 1 },
  ],
  ['networkpolicy/shop/guard/allow-graph', { allowFrom: withIds(PROBE), allowTo: [] }],
  [
    'policy/constraints',
    [{ name: 'owners', kind: 'K8sRequiredLabels', engine: 'gatekeeper', violations: 1 }],
  ],
  ['policy/constraints?engine=kyverno', []],
  [
    'policy/constraints/owners/affected',
    { resources: [{ resource: { id: WEB }, violated: true, message: 'No owner.' }] },
  ],
  ['snapshots', { snapshots: [{ trigger: 'startup', resourceCount: 15 }], count: 1 }],
  ['snapshots/diff?from=1h&namespace=', { added: [], removed: [], modified: [] }],
  ['snapshots/blast-radius/shop/Secret/login?at=now&max_depth=1', { affected: [{ id: WEB, depth: 1 }] }],
  ['federation/clusters', { mode: 'single', clusters: [] }],
  [
    'diagnose?namespace=shop',
    {
      scope: { namespace: 'shop', allNamespaces: false },
      resourceCount: 9,
      cycles: [],
      topBlastRadius: expect.arrayContaining([
        { resource: expect.objectContaining({ id: WEB }), affected: 3 },
      ]),
      policyViolations: [{ resource: WEB, message: 'No owner.' }],
    },
  ],
  ['info', { version: '1.2.3' }],
  ['status', { ready: true, problems: [], store: { kind: 'memory' } }],
];

test.each(ANSWERS)('GET %s', async (path, reply) => {
  const { get } = await serveObjects(OBJECTS);
  expect((await get(path)).json).toMatchObject(reply);
});

test.each([
  ['graph', 400, 'level is required.'],
  ['graph?level=galaxy', 400, 'level: Invalid option'],
  ['graph?level=namespace', 400, 'namespace is required'],
  ['graph?level=workload&namespace=shop', 400, 'Name the object'],
  ['graph?level=cluster&cluster=east', 400, 'not federated'],
  ['graph?level=resource&id=nonsense', 404, 'There is no nonsense'],
  ['resources/shop/ConfigMap/absent', 404, 'There is no shop/ConfigMap/absent.'],
  ['resources/shop/Secret/%E0%A4%A', 404, 'There is no shop/Secret/'],
  ['search?q=a&limit=many', 400, 'limit:'],
  ['blast-radius/shop/Secret/login?edge_types=USES_SECRETS', 400, 'USES_SECRET"?'],
  ['blast-radius/shop/Secret/login?max_depth=-1', 400, 'max_depth:'],
  ['policy/constraints/none/affected', 404, 'no constraint'],
  ['snapshots/diff?from=yesterday', 400, 'is not a time'],
  ['snapshots/diff?from=1h&to=2h', 400, 'earlier'],
  ['snapshots/blast-radius/shop/Secret/login?at=30m', 400, 'Nothing is known from before'],
  ['federation/graph?cluster=a', 503, 'not federated'],
  ['watch', 400, 'WebSocket'],
  ['telemetry/status', 404, 'no such route'],
])('GET %s is a %i', async (path, status, words) => {
  const { get } = await serveObjects(OBJECTS);
  const code = { 400: 'invalid_argument', 404: 'not_found', 503: 'unavailable' }[status];
  expect(await get(path)).toMatchObject({ status, json: { code, error: expect.stringContaining(words) } });
});

test.each(['v1', 'v1alpha1'])(
  'the replies of %s fit its OpenAPI document, and hold no Secret value',
  async (api) => {
    const { get } = await serveObjects(OBJECTS);
    const { paths } = (await get(`/api/${api}/openapi.json`)).json;
    const ajv = new Ajv({ validateFormats: false, strict: false });
    const untried = new Set(Object.keys(paths));
    for (const [request] of ANSWERS) {
      const url = `/api/${api}/${request}`;
      const path = Object.keys(paths).find((each) =>
        new RegExp(`^${each.replace(/{\w+}/g, '[^/]+')}(\\?|$)`).test(url),
      );
      const { json, text } = await get(url);
      ajv.validate(paths[path].get.responses[200].content['application/json'].schema, json);
      expect(ajv.errors, url).toBeNull();
      expect(text).not.toMatch(/hunter2|aHVudGVyMg/);
      untried.delete(path);
    }
    expect([...untried]).toEqual([`/api/${api}/export`, `/api/${api}/federation/graph`]);
  },
);

test('only v1 adds to the detail of an object', async () => {
  const { get } = await serveObjects(OBJECTS);
  const [old, current] = await Promise.all(
    ['v1alpha1', 'v1'].map((api) => get(`/api/${api}/resources/farm/ConfigMap/egg`)),
  );
  expect(Object.keys(old.json)).toEqual(['resource', 'incoming', 'outgoing']);
  expect(current.json).toMatchObject({ ...old.json, blastRadiusCount: 1, isOrphan: false, inCycle: true });
});

test.each(['POST', 'PUT', 'PATCH', 'DELETE'])('%s is refused', async (method) => {
  const { get } = await serveObjects(OBJECTS);
  expect((await get('resources/shop/Secret/login', { method })).status).toBe(405);
});

test('the HTML report shows names as text', async () => {
  const { text, headers } = await (await serveObjects(OBJECTS)).get('diagnose?format=html');
  expect(text).toContain('<td>shop/Pod/&lt;script&gt;probe&lt;/script&gt;</td>');
  expect(text).not.toContain('<script');
  expect(headers.get('content-security-policy')).toContain("default-src 'none'");
});

test('metrics count objects, findings and requests', async () => {
  const { get } = await serveObjects(OBJECTS);
  await get('nowhere');
  expect((await get('/metrics')).text.split('\n')).toEqual(
    expect.arrayContaining([
      'keelson_ready 1',
      'keelson_resources 15',
      'keelson_findings{severity="error"} 4',
      'keelson_http_requests_total{status="404"} 1',
      'keelson_http_request_duration_seconds_bucket{le="+Inf"} 1',
    ]),
  );
});

describe('export', () => {
  test('draws one namespace', async () => {
    const { get } = await serveObjects(OBJECTS);
    const { text, headers } = await get('export?namespace=farm');
    expect(headers.get('content-type')).toBe('image/svg+xml');
    expect(text).toContain('>egg<');
    expect(text).not.toContain('login');
    expect((await get('export?format=dot')).text).toMatch(/^digraph/);
  });

  test.skipIf(missing('rsvg-convert'))('gives a PNG', async () => {
    const { get } = await serveObjects(OBJECTS);
    expect((await get('export?format=png')).text.slice(1, 4)).toBe('PNG');
  });

  test('refuses more than 1,000 objects', async () => {
    const { get } = await serveObjects(Array.from({ length: 1001 }, (_, index) => configMap(`map-${index}`)));
    expect(await get('export')).toMatchObject({ status: 413, json: { code: 'payload_too_large' } });
  });
});

test('a blast radius counts the objects that lie beyond its depth', async () => {
  const { get } = await serveObjects(OBJECTS);
  const [near, whole] = await Promise.all(
    [1, 10].map(async (depth) => (await get(`blast-radius/shop/Secret/login?max_depth=${depth}`)).json),
  );
  expect(near.beyond).toBeGreaterThan(0);
  expect(whole).toMatchObject({ count: near.count + near.beyond, beyond: 0 });
});
