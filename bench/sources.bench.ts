import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { writeYamlStream } from '../src/core/objects/yaml/write.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, inTempFolder, inTurns, timeKeelson, timeProcess } from './measure.js';

const OVERLAYS = 50;
const SERVICES = ['web', 'api', 'worker', 'cache', 'search'];
const ROUNDS = 5;

function service(name: string): unknown[] {
  const labels = { app: name };
  const container = {
    name,
    image: `${name}:1`,
    ports: [{ containerPort: 80 }],
    envFrom: [{ configMapRef: { name: 'settings' } }],
  };
  const template = { metadata: { labels }, spec: { containers: [container] } };
  return [
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name },
      spec: { selector: { matchLabels: labels }, template },
    },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: { selector: labels, ports: [{ port: 80 }] },
    },
  ];
}

function writeRepository(cwd: string): void {
  function write(name: string, ...documents: unknown[]): void {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), writeYamlStream(documents));
  }
  write('base/kustomization.yaml', { resources: SERVICES.map((name) => `${name}.yaml`) });
  for (const name of SERVICES) write(`base/${name}.yaml`, ...service(name));
  for (let index = 0; index < OVERLAYS; index++) {
    write(`overlays/${index}/web.yaml`, {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'web' },
      spec: { replicas: 2 },
    });
    write(`overlays/${index}/kustomization.yaml`, {
      namespace: `team-${index}`,
      resources: ['../../base'],
      patches: [{ path: 'web.yaml' }],
      images: [{ name: 'web', newTag: `v${index}` }],
      configMapGenerator: [{ name: 'settings', literals: [`team=${index}`] }],
    });
  }
}

const sources: Benchmark = () =>
  inTempFolder(async (folder) => {
    const cwd = join(folder, 'repository');
    writeRepository(cwd);
    const PATH = [dirname(program('kustomize')), process.env.PATH].join(delimiter);
    let caches = 0;
    const check = (): number =>
      timeKeelson(['graph', 'check', '-f', '.'], {
        cwd,
        env: { PATH, XDG_CACHE_HOME: join(folder, `cache-${caches}`) },
      });
    const loop = (): number =>
      timeProcess('sh', ['-ec', 'for each in overlays/*; do kustomize build "$each"; done'], {
        cwd,
        env: { PATH },
      });

    function cold(): number {
      caches++;
      return check();
    }
    function warm(): number {
      appendFileSync(join(cwd, 'overlays/0/web.yaml'), '# edited\n');
      return check();
    }
    const peer = 'a shell loop of `kustomize build`';
    return [
      {
        name: `\`graph check\` on ${OVERLAYS} overlays, cold`,
        peer,
        atMost: 0.8,
        ...(await inTurns(ROUNDS, cold, loop)),
      },
      {
        name: 'The same, with one overlay edited',
        peer,
        atMost: 0.15,
        ...(await inTurns(ROUNDS, warm, loop)),
      },
    ];
  });

export default sources;
