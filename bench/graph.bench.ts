import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../test/support/programs.js';
import { manyObjects, writeManifests } from './apps.js';
import { growth } from './growth.js';
import { type Benchmark, inTempFolder, inTurns, ROUNDS, timeKeelson, timeProcess } from './measure.js';

/** As `kubectl get -o json` prints it. */
function writeJsonList(folder: string, objects: number): string {
  const file = join(folder, `${objects}.json`);
  writeFileSync(
    file,
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manyObjects(objects) }, null, 4),
  );
  return file;
}

async function besideKubectl(command: string[], file: string) {
  const check = () => timeKeelson([...command, '-f', file]);
  const label = () => timeProcess(program('kubectl'), ['label', '--local', '-f', file, 'a=b', '-o', 'name']);
  return { peer: '`kubectl label --local`', ...(await inTurns(ROUNDS, check, label)) };
}

const benchmark: Benchmark = () =>
  inTempFolder(async (folder) => {
    const file = writeManifests(folder, 10_000);
    const list = writeJsonList(folder, 10_000);
    return [
      {
        name: '`graph check`, 10,000 objects',
        ...(await besideKubectl(['graph', 'check'], file)),
        atMost: 0.4,
      },
      { name: '`check`, 10,000 objects', ...(await besideKubectl(['check'], file)), atMost: 0.8 },
      {
        name: '`graph check`, 10,000 objects in one JSON `List`',
        ...(await besideKubectl(['graph', 'check'], list)),
        atMost: 1,
      },
      ...(await growth(['graph', 'check'], 100_000, 1500)),
    ];
  });

export default benchmark;
