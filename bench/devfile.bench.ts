import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeYaml } from '../src/core/objects/yaml/write.js';
import { type Benchmark, inTempFolder, inTurns, timeKeelson } from './measure.js';

const STACKS = 90;
const ROUNDS = 9;

/** About the size of a registry stack: a few containers, a manifest, an image and ten commands. */
function stack(index: number): object {
  const numbered = <T>(length: number, make: (n: number) => T): T[] =>
    Array.from({ length }, (_, n) => make(n));
  const containers = numbered(3, (n) => ({
    name: `tools-${n}`,
    container: {
      image: 'example.com/tools:{{tag}}',
      memoryLimit: '1Gi',
      env: numbered(5, (v) => ({ name: `SETTING_${v}`, value: `value ${v}` })),
      endpoints: [{ name: `http-${n}`, targetPort: 8080 + n }],
      volumeMounts: [{ name: 'cache', path: '/cache' }],
    },
  }));
  return {
    schemaVersion: '2.2.0',
    metadata: { name: `stack-${index}`, version: '1.0.0', tags: ['generated'] },
    variables: { tag: String(index) },
    starterProjects: numbered(3, (n) => ({
      name: `starter-${n}`,
      git: { remotes: { origin: 'https://example.com/a.git' } },
    })),
    components: [
      ...containers,
      { name: 'cache', volume: { size: '3Gi' } },
      { name: 'deploy', kubernetes: { uri: 'deploy.yaml' } },
      { name: 'build', image: { imageName: 'app', dockerfile: { uri: 'Dockerfile' } } },
    ],
    commands: numbered(10, (n) => ({
      id: `task-${n}`,
      exec: { component: 'tools-0', commandLine: `make task-${n}` },
    })),
  };
}

function generatedStacks(folder: string): string[] {
  writeFileSync(
    join(folder, 'deploy.yaml'),
    writeYaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }),
  );
  return Array.from({ length: STACKS }, (_, index) => {
    const file = join(folder, `stack-${index}.yaml`);
    writeFileSync(file, writeYaml(stack(index)));
    return file;
  });
}

function registryStacks(corpus: string): string[] {
  const index: { path: string }[] = JSON.parse(readFileSync(join(corpus, 'registry/index.json'), 'utf8'));
  return index.map(({ path }) => join(corpus, 'registry', path));
}

const benchmark: Benchmark = () =>
  inTempFolder(async (folder) => {
    const corpus = process.env.KEELSON_DEVFILE_CORPUS;
    const files = corpus ? registryStacks(corpus) : generatedStacks(folder);
    const validate = await inTurns(
      ROUNDS,
      () => timeKeelson(['devfile', 'validate', ...files]),
      () => timeKeelson(['devfile', 'validate', ...files.slice(0, 1)]),
    );
    const origin = corpus ? 'registry' : 'generated';
    return [
      {
        name: `\`devfile validate\`, ${files.length} ${origin} devfiles`,
        peer: 'one of them',
        ...validate,
        atMost: 3,
      },
    ];
  });

export default benchmark;
