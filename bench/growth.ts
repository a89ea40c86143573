import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../test/support/cli.js';
import { writeManifests } from './apps.js';
import { type Comparison, inTempFolder, inTurns, ROUNDS, timeKeelson, timeProcess } from './measure.js';

/** A command on so many objects: its time against that for a tenth of them, and its highest peak of memory. */
export function growth(command: string[], objects: number, limitMb: number): Promise<Comparison[]> {
  return inTempFolder(async (folder) => {
    const [probe, report] = [join(folder, 'probe.cjs'), join(folder, 'memory')];
    const write = `require('node:fs').writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS))`;
    writeFileSync(probe, `process.on('exit', () => ${write});`);
    const [all, tenth] = [writeManifests(folder, objects), writeManifests(folder, objects / 10)];
    let peakMb = 0;

    function onAll(): number {
      const ms = timeProcess(process.execPath, ['--require', probe, CLI, ...command, '-f', all]);
      peakMb = Math.max(peakMb, (Number(readFileSync(report, 'utf8')) * 1024) / 1e6);
      return ms;
    }

    const times = await inTurns(ROUNDS, onAll, () => timeKeelson([...command, '-f', tenth]));
    const name = `\`${command.join(' ')}\`, ${objects.toLocaleString('en-US')} objects`;
    return [
      { name, peer: `the same on ${(objects / 10).toLocaleString('en-US')}`, ...times, atMost: 12 },
      {
        name: `${name}: peak memory`,
        peer: 'the limit',
        ours: peakMb,
        theirs: limitMb,
        unit: 'MB',
        atMost: 1,
      },
    ];
  });
}
