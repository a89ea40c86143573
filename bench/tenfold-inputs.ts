import { writeYamlStream } from '../src/core/objects/yaml/write.js';
import { manyObjects } from './apps.js';

/* The inputs of the `tenfold` benchmark. Each function gives the files for one size, by their paths. */

export type Files = Record<string, string>;

const REPOSITORY = 'https://example.com/shop.git';

function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

function yaml(...documents: unknown[]): string {
  return writeYamlStream(documents);
}

function numberedFiles(count: number, make: (index: number) => [path: string, text: string]): Files {
  return Object.fromEntries(times(count, make));
}

/** `edited.yaml` has another value in each ConfigMap. */
export function manifests(objects: number): Files {
  const text = writeYamlStream(manyObjects(objects));
  return { 'app.yaml': text, 'edited.yaml': text.replaceAll('mode: fast', 'mode: safe') };
}

/** Each Deployment has a new image and misspells the name of its Secret. `before` has neither change. */
export function brokenManifests(objects: number): Files {
  const text = writeYamlStream(manyObjects(objects));
  const broken = text.replaceAll('app:1', 'app:2').replace(/(secretKeyRef:\s+name: )app/g, '$1ap');
  return { 'before/app.yaml': text, 'app.yaml': broken };
}

export function roleBindings(count: number): Files {
  const [apiGroup, apiVersion] = ['rbac.authorization.k8s.io', 'rbac.authorization.k8s.io/v1'];
  const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'robot' } };
  const subjects = [{ kind: 'ServiceAccount', name: 'robot', namespace: 'default' }];
  const grants = times(count, (index) => {
    const metadata = { name: `reader-${index}` };
    const rules = [{ apiGroups: [''], resources: ['secrets'], resourceNames: [`${index}`], verbs: ['get'] }];
    const roleRef = { apiGroup, kind: 'Role', ...metadata };
    return [
      { apiVersion, kind: 'Role', metadata, rules },
      { apiVersion, kind: 'RoleBinding', metadata, roleRef, subjects },
    ];
  });
  return { 'app.yaml': yaml(account, ...grants.flat()) };
}

export function kustomization(objects: number): Files {
  return { ...manifests(objects), 'kustomization.yaml': yaml({ resources: ['app.yaml'], namePrefix: 'a-' }) };
}

export function overlays(count: number): Files {
  return {
    'base/app.yaml': yaml(...manyObjects(5)),
    'base/kustomization.yaml': yaml({ resources: ['app.yaml'] }),
    ...numberedFiles(count, (index) => [
      `overlays/${index}/kustomization.yaml`,
      yaml({ namespace: `team-${index}`, resources: ['../../base'] }),
    ]),
  };
}

/** One template makes five objects for each entry of the values, and each entry names a missing Secret. */
export function chart(objects: number): Files {
  const body = yaml(...manyObjects(5))
    .replace(/(secretKeyRef:\s+name: )app-0/, '$1{{ .secret }}')
    .replaceAll('app-0', '{{ .name }}');
  const apps = times(objects / 5, (index) => ({ name: `app-${index}`, secret: `token-${index}` }));
  return {
    'Chart.yaml': yaml({ apiVersion: 'v2', name: 'shop', version: '1.0.0' }),
    'values.yaml': yaml({ apps }),
    'templates/apps.yaml': `{{- range .Values.apps }}\n---\n${body}{{- end }}\n`,
  };
}

export function constructApp(objects: number): Files {
  const program = `import { ApiObject, App, Chart } from 'keelson';
    const app = new App();
    const chart = new Chart(app, 'shop');
    for (let index = 0; index < ${objects}; index++) {
      new ApiObject(chart, 'settings' + index, { apiVersion: 'v1', kind: 'ConfigMap', data: { mode: 'fast' } });
    }
    app.synth();`;
  return { 'main.ts': program };
}

export function application(count: number): Files {
  const components = times(count, (index) => ({
    name: `service-${index}`,
    type: 'webservice',
    properties: { image: 'example/app:1', ports: [{ port: 8080 }] },
    traits: [{ type: 'env', properties: { env: { MODE: 'fast' } } }],
  }));
  const head = { apiVersion: 'core.oam.dev/v1beta1', kind: 'Application', metadata: { name: 'shop' } };
  return { 'vela.yaml': yaml({ ...head, spec: { components } }) };
}

/** A Git work tree with five objects in each folder of `apps`, and the objects that lead to those folders. */
function repository(apps: number, cluster: unknown[]): Files {
  const objects = manyObjects(apps * 5);
  return {
    '.git/HEAD': 'ref: refs/heads/main\n',
    '.git/config': `[remote "origin"]\nurl = ${REPOSITORY}\n`,
    '.git/objects/.keep': '',
    '.git/refs/.keep': '',
    'cluster/apps.yaml': yaml(...cluster),
    ...numberedFiles(apps, (index) => [
      `apps/${index}/app.yaml`,
      yaml(...objects.slice(index * 5, index * 5 + 5)),
    ]),
  };
}

export function fluxRepository(apps: number): Files {
  const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
  const source = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'GitRepository',
    metadata: { name: 'flux-system', namespace: 'flux-system' },
    spec: { interval: '1m', url: REPOSITORY },
  };
  const kustomizations = times(apps, (index) => ({
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name: `app-${index}`, namespace: 'flux-system' },
    spec: { interval: '1m', prune: true, path: `./apps/${index}`, sourceRef },
  }));
  return repository(apps, [source, ...kustomizations]);
}

export function argoRepository(apps: number): Files {
  const destination = { server: 'https://kubernetes.default.svc', namespace: 'shop' };
  const applications = times(apps, (index) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: `app-${index}`, namespace: 'argocd' },
    spec: { project: 'default', source: { repoURL: REPOSITORY, path: `apps/${index}` }, destination },
  }));
  return repository(apps, applications);
}

/** A parent with a command for each container, and a devfile that overrides every container. */
export function devfiles(containers: number): Files {
  const head = { schemaVersion: '2.2.0', metadata: { name: 'shop' } };
  const components = times(containers, (index) => ({
    name: `tools-${index}`,
    container: { image: 'example/tools:1', endpoints: [{ name: `http-${index}`, targetPort: 1024 + index }] },
  }));
  const commands = components.map(({ name }) => ({
    id: name,
    exec: { component: name, commandLine: 'make' },
  }));
  const overrides = {
    components: components.map(({ name }) => ({ name, container: { memoryLimit: '1Gi' } })),
  };
  return {
    'parent.yaml': yaml({ ...head, components, commands }),
    'overrides.yaml': yaml(overrides),
    'devfile.yaml': yaml({ ...head, parent: { uri: 'parent.yaml', ...overrides } }),
  };
}

function trait(name: string, parameters: number): string {
  const fields = times(parameters, (index) => `// +usage=A setting\nsetting${index}: *${index} | int\n`);
  return `${name}: type: "trait"\ntemplate: {\npatch: {}\nparameter: {\n${fields.join('')}}\n}\n`;
}

export function manyTraits(count: number): Files {
  return numberedFiles(count, (index) => [`trait${index}.cue`, trait(`trait${index}`, 5)]);
}

export function wideTrait(parameters: number): Files {
  return { 'wide.cue': trait('wide', parameters) };
}

export function crds(count: number): Files {
  const fields = Object.fromEntries(times(20, (index) => [`field${index}`, { type: 'string' }]));
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', properties: fields } } };
  const definitions = times(count, (index) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widget${index}s.example.com` },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: `Widget${index}`, plural: `widget${index}s` },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  }));
  return { 'crds.yaml': yaml(...definitions) };
}
