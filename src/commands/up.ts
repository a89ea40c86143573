import { KeelsonCommand } from '../cli/command.js';
import { imagesOf, upFlags } from '../cli/delivery/flags.js';
import { sourceOptions } from '../cli/flags.js';
import type { KubeObject } from '../core/objects/object.js';
import { writeYamlStream } from '../core/objects/yaml/write.js';
import type { Images } from '../core/plan/images.js';
import type { StepSummary } from '../core/plan/summary.js';
import type { ShipResult } from '../core/release/ship.js';
import type { SourceOptions } from '../core/sources/types.js';
import { stepLines } from '../ui/delivery/steps.js';
import { printNote } from '../ui/output.js';
import { stderrTheme } from '../ui/theme.js';

interface DryRunResult {
  application?: KubeObject;
  objects: KubeObject[];
  steps?: StepSummary[];
}

export default class Up extends KeelsonCommand {
  static override summary = 'Ship an app to a cluster, after showing what that will change and break.';
  static override description =
    `Makes the same plan as diff, and asks. Then records the objects in the app's ledger, \
applies them in dependency order, waits until they are healthy, and deletes those that have left the sources.

Nothing is written if the server would refuse an object, if a reference would break, or if an object belongs to \
somebody else. Nothing is deleted unless all else has succeeded.`;
  static override usage = 'up [-f PATH...] [--env NAME] [--name NAME] [-n NAME] [--yes] [FLAGS]';
  static override examples = [
    { description: 'Ship the project in this folder:', command: '<%= config.bin %> up' },
    {
      description: 'Ship manifests from CI:',
      command: '<%= config.bin %> up -f manifests --name shop -n shop --yes',
    },
    {
      description: 'Ship a new image, and go back if it does not become healthy:',
      command: '<%= config.bin %> up --image api=example.com/api:2 --rollback-on-failure --yes',
    },
    {
      description: "Print an Appfile's Application and objects, with no cluster:",
      command: '<%= config.bin %> up -f vela.yaml --dry-run',
    },
  ];
  static override flags = upFlags;

  async run(): Promise<ShipResult | DryRunResult> {
    const { flags } = await this.parse(Up);
    const stage = flags.controller ? ('application' as const) : undefined;
    const sources = { ...sourceOptions(flags), stage, oamVersion: flags['oam-version'] };
    if (flags['dry-run'])
      return this.dryRun({ ...sources, allowEmpty: flags['allow-empty'] }, imagesOf(flags));
    const { runUp } = await import('../cli/delivery/up.js');
    const { formatUp } = await import('../ui/delivery/results.js');
    const result = await runUp(flags, sources);
    this.print(() => formatUp(result));
    return result;
  }

  private async dryRun(sources: SourceOptions, images?: Images): Promise<DryRunResult> {
    const { dryRun } = await import('../core/release/dry-run.js');
    const { applications, objects, steps, warnings } = await dryRun(sources, images);
    this.report(warnings);
    if (steps.length > 0 && !this.jsonEnabled()) printNote(stepLines(steps, stderrTheme).join('\n'));
    this.print(() => writeYamlStream(sources.stage ? objects : [...applications, ...objects]));
    return { application: applications[0], objects, steps: steps.length > 0 ? steps : undefined };
  }
}
