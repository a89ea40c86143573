import { expect, test } from 'vitest';
import { flatten } from '../../../src/core/devfile/flatten/flatten.js';
import { render } from '../../../src/core/devfile/render/render.js';
import { originOf } from '../../../src/core/objects/object.js';
import { FULL_EXAMPLE } from './full-example.js';
import { apply, composite, configMap, container, devfileText, documentFrom, problemsOf } from './support.js';

async function rendered(content, options = {}) {
  const { devfile } = await flatten(
    documentFrom(typeof content === 'string' ? content : devfileText(content)),
  );
  const { objects, warnings } = render(devfile, options);
  const byId = Object.fromEntries(
    objects.map(({ object }) => [`${object.kind}/${object.metadata.name}`, object]),
  );
  return { objects, warnings, byId };
}

test('gives a pod, its dedicated pods, claims and the manifests that no command applies', async () => {
  const { byId, warnings } = await rendered(FULL_EXAMPLE);
  expect(Object.keys(byId)).toEqual([
    'PersistentVolumeClaim/my-shop-cache',
    'Deployment/my-shop',
    'Service/my-shop',
    'Deployment/my-shop-db',
    'Service/my-shop-db',
    'ConfigMap/settings',
  ]);
  expect(warnings).toEqual([]);
  expect(byId['Service/my-shop'].spec.selector).not.toEqual(byId['Service/my-shop-db'].spec.selector);
  expect(byId['PersistentVolumeClaim/my-shop-cache'].spec.resources.requests.storage).toBe('2Gi');
});

test('the pod has its sources, ports, mounts, init containers and overrides', async () => {
  const { metadata, spec } = (await rendered(FULL_EXAMPLE)).byId['Deployment/my-shop'];
  const init = { image: 'alpine:3', imagePullPolicy: 'Always', workingDir: '/cache' };
  const cache = { name: 'cache', mountPath: '/cache' };
  expect(metadata.annotations).toEqual({ team: 'web' });
  expect(spec.template.spec).toEqual({
    initContainers: [1, 2].map((n) => ({ name: `migrate-up-${n}`, ...init, volumeMounts: [cache] })),
    containers: [
      {
        name: 'app',
        image: 'node:22',
        imagePullPolicy: 'Always',
        env: [
          { name: 'PROJECT_SOURCE', value: '/projects/src/shop' },
          { name: 'PROJECTS_ROOT', value: '/projects' },
          { name: 'MODE', value: 'dev' },
        ],
        ports: [
          { name: 'http', containerPort: 3000, protocol: 'TCP' },
          { name: 'port-53-udp', containerPort: 53, protocol: 'UDP' },
          { name: 'debug', containerPort: 5858, protocol: 'TCP' },
        ],
        resources: { limits: { memory: '1Gi' }, requests: { cpu: '100m' } },
        volumeMounts: [
          { name: 'projects', mountPath: '/projects' },
          cache,
          { name: 'scratch', mountPath: '/tmp' },
        ],
      },
    ],
    volumes: [
      { name: 'projects', emptyDir: {} },
      { name: 'cache', persistentVolumeClaim: { claimName: 'my-shop-cache' } },
      { name: 'scratch', emptyDir: {} },
    ],
    nodeSelector: { disk: 'ssd' },
  });
});

test('the Service has the ports that are exposed, and a domain adds an Ingress for the public ones', async () => {
  const { byId } = await rendered(FULL_EXAMPLE, { domain: 'dev.test' });
  expect(byId['Service/my-shop'].spec.ports).toEqual([
    { name: 'http', port: 3000, targetPort: 3000, protocol: 'TCP' },
    { name: '53', port: 53, targetPort: 53, protocol: 'UDP' },
  ]);
  expect(Object.keys(byId).filter((id) => id.startsWith('Ingress'))).toEqual(['Ingress/my-shop-http']);
  const host = 'my-shop-http.dev.test';
  expect(byId['Ingress/my-shop-http']).toMatchObject({
    metadata: { annotations: { route: 'yes' } },
    spec: {
      tls: [{ hosts: [host] }],
      rules: [{ host, http: { paths: [{ path: '/shop', backend: { service: { name: 'my-shop' } } }] } }],
    },
  });
});

test('deploy gives what the deploy command applies, and says that the image is not built', async () => {
  const { byId, warnings } = await rendered(FULL_EXAMPLE, { deploy: true });
  expect(Object.keys(byId)).toEqual(['ConfigMap/release']);
  expect(warnings).toMatchObject([{ code: 'devfile/image-not-built' }]);
  expect(await problemsOf(() => rendered({}, { deploy: true }))).toMatchObject([
    { code: 'devfile/no-deploy-command' },
  ]);
});

test('a devfile that only deploys says so when it is run without deploy', async () => {
  const { warnings } = await rendered({
    components: [{ name: 'k', kubernetes: { inlined: configMap('prod') } }],
    commands: [apply('ship', 'k', { group: { kind: 'deploy' } })],
  });
  expect(warnings).toMatchObject([{ next: 'Pass --deploy for what its deploy command applies.' }]);
});

test('a flattened devfile renders as its original does', async () => {
  const { devfile } = await flatten(documentFrom(FULL_EXAMPLE));
  expect((await rendered(devfile)).byId).toEqual((await rendered(FULL_EXAMPLE)).byId);
});

test("pod overrides are strategic merge patches, with the devfile's own last", async () => {
  const patch = (spec) => ({ attributes: { 'pod-overrides': { spec } } });
  const first = {
    imagePullSecrets: [{ name: 'a' }, { name: 'b' }],
    tolerations: [{ key: 'a' }],
    hostname: 'a',
  };
  const last = {
    imagePullSecrets: [{ name: 'c' }, { name: 'b', $patch: 'delete' }],
    tolerations: [{ key: 'z' }],
    hostname: null,
  };
  const { byId } = await rendered({
    components: [container('a', { mountSources: false }, patch(first))],
    ...patch(last),
  });
  expect(byId['Deployment/devfile'].spec.template.spec).toEqual({
    containers: [expect.anything()],
    imagePullSecrets: [{ name: 'c' }, { name: 'a' }],
    tolerations: [{ key: 'z' }],
  });
});

test('reports at once what no pod can have', async () => {
  const attributes = { 'pod-overrides': { spec: { volumes: [] } }, 'container-overrides': { image: 'x' } };
  const content = {
    components: [container('a', { endpoints: [{ name: 'x', targetPort: 70000 }] }, { attributes })],
    projects: [{ name: 'p', clonePath: '../out', zip: {} }],
  };
  const problems = await problemsOf(() => rendered(content, { domain: 'https://x' }));
  expect(problems.map(({ code }) => code.replace('devfile/', ''))).toEqual([
    'forbidden-override',
    'forbidden-override',
    'invalid-value',
    'invalid-value',
    'invalid-domain',
  ]);
});

test('refuses a preStart that doubles at each level', async () => {
  const levels = Array.from({ length: 60 }, (_, n) => composite(`c${n}`, [`c${n + 1}`, `c${n + 1}`]));
  const content = {
    components: [container('a')],
    commands: [...levels, apply('c60', 'a')],
    events: { preStart: ['c0'] },
  };
  expect(await problemsOf(() => rendered(content))).toMatchObject([{ code: 'devfile/limit' }]);
});

test('long names are cut, and stay apart', async () => {
  const components = ['one', 'two'].map((name) => ({ name, volume: {} }));
  const { objects } = await rendered({ metadata: { name: `9${'x'.repeat(70)}` }, components });
  const names = objects.map(({ object }) => object.metadata.name);
  expect(names).toEqual(Array(2).fill(expect.stringMatching(/^app-9x{49}-[0-9a-f]{8}$/)));
  expect(names[0]).not.toBe(names[1]);
});

test('objects and their fields lead back to the lines of the devfile', async () => {
  const { objects } = await rendered(`schemaVersion: 2.2.0
components:
  - name: app
    attributes:
      container-overrides:
        envFrom: [{ secretRef: { name: keys } }]
    container:
      image: node
  - name: extra
    kubernetes:
      inlined: |
        # A comment comes first.
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: extra
`);
  const [deployment, configMap] = objects;
  const inContainer = (...path) =>
    originOf(deployment, ['spec', 'template', 'spec', 'containers', 0, ...path]).line;
  expect(deployment.origin).toMatchObject({ file: 'devfile.yaml', line: 3, component: 'app' });
  expect([inContainer('image'), inContainer('envFrom', 0, 'secretRef', 'name')]).toEqual([8, 6]);
  expect(configMap.origin).toEqual({ file: 'devfile.yaml', line: 13, component: 'extra' });
  expect(originOf(configMap, ['metadata', 'name']).line).toBe(16);
});
