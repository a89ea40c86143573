import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeYaml } from '../src/core/objects/yaml/write.js';
import { program } from '../test/support/programs.js';
import { readForCue, writeCueModule } from '../test/templates/cue-module.js';
import { type Benchmark, inTempFolder, percentile, timeKeelson, timeProcess } from './measure.js';

const COMPONENTS = 200;
/** Keelson renders the whole app once after each share of the peer's processes. */
const ROUNDS = 5;

interface Usage {
  type: string;
  properties: object;
}

function component(index: number): Usage & { name: string; traits: Usage[] } {
  const name = `service-${index}`;
  return {
    name,
    type: 'webservice',
    properties: { image: `example.com/${name}:1`, ports: [{ port: 8080 }], cpu: '250m' },
    traits: [
      { type: 'scaler', properties: { replicas: 1 + (index % 5) } },
      { type: 'env', properties: { env: { SERVICE: name } } },
      { type: 'gateway', properties: { domain: `${name}.example.com`, http: { '/': 8080 } } },
    ],
  };
}

/** The peer only evaluates each template. Merging the patches is work that it is spared. */
function timeCue(cwd: string, folder: string, { type, properties }: Usage, name: string): number {
  const output = { kind: 'Deployment', spec: { template: { spec: { containers: [{ name }] } } } };
  const context = { name, appName: 'shop', namespace: 'default', clusterVersion: { minor: 34 }, output };
  const inputs = `template: parameter: ${JSON.stringify(properties)}\ncontext: ${JSON.stringify(context)}`;
  writeFileSync(join(cwd, 'main.cue'), `${readForCue(`${folder}/${type}.cue`)}\n${inputs}`);
  return timeProcess(program('cue'), ['export', 'main.cue', '--expression', 'template'], { cwd });
}

const oam: Benchmark = () =>
  inTempFolder(async (cwd) => {
    const components = Array.from({ length: COMPONENTS }, (_, index) => component(index));
    const head = { apiVersion: 'core.oam.dev/v1beta1', kind: 'Application', metadata: { name: 'shop' } };
    writeFileSync(join(cwd, 'app.yaml'), writeYaml({ ...head, spec: { components } }));
    writeCueModule(cwd);

    const ours: number[] = [];
    let theirs = 0;
    for (const [index, entry] of components.entries()) {
      theirs += timeCue(cwd, 'components', entry, entry.name);
      for (const trait of entry.traits) theirs += timeCue(cwd, 'traits', trait, entry.name);
      const isTurn = index % (COMPONENTS / ROUNDS) === 0;
      if (isTurn) ours.push(timeKeelson(['synth', '-f', 'app.yaml', '--stdout'], { cwd }));
    }
    const name = `\`synth\` of ${COMPONENTS} components with three traits each`;
    const peer = 'one `cue export` for each component and trait';
    return [{ name, peer, ours: percentile(ours, 0.5), theirs, unit: 'ms', atMost: 0.1 }];
  });

export default oam;
