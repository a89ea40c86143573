import { Flags, type Interfaces } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { requireApplication } from '../cli/delivery/controller.js';
import { appFlags, releaseFlags, runFlags } from '../cli/delivery/flags.js';
import { sourceOptions } from '../cli/flags.js';
import type { KubeObject } from '../core/objects/object.js';
import { writeYamlStream } from '../core/objects/yaml/write.js';
import type { ShipResult } from '../core/release/ship.js';
import { render } from '../core/sources/render.js';

interface DryRunResult {
  application?: KubeObject;
  objects: KubeObject[];
}

export default class Up extends KeelsonCommand {
  static override summary = 'Ship an app to a cluster, after showing what that will change and break.';
  static override description =
    `Makes the same plan as diff, and asks. Then records the objects in the app's ledger, \
applies them in dependency order, waits until they are healthy, and deletes those that have left the sources.

Nothing is written if the server would refuse an object, if a reference would break, or if an object belongs to \
somebody else. Nothing is deleted unless all else has succeeded.`;
  static override examples = [
    { description: 'Ship the project in this folder:', command: '<%= config.bin %> up' },
    {
      description: 'Ship manifests from CI:',
      command: '<%= config.bin %> up -f manifests --name shop -n shop --yes',
    },
    {
      description: "Print an Appfile's Application and objects, with no cluster:",
      command: '<%= config.bin %> up -f vela.yaml --dry-run',
    },
  ];
  static override flags = {
    ...appFlags,
    ...runFlags,
    ...releaseFlags,
    'dry-run': Flags.boolean({ summary: 'Print the Application and the objects. Needs no cluster.' }),
    resume: Flags.boolean({
      summary: 'Go on with a suspended workflow.',
      exclusive: ['dry-run', 'controller'],
    }),
    'skip-build': Flags.boolean({
      summary: "Do not build the images of an Appfile's services.",
      helpGroup: 'OAM',
    }),
    controller: Flags.boolean({
      summary: 'Hand the Application to a KubeVela controller, and write .vela/deploy.yaml.',
      helpGroup: 'OAM',
    }),
    'oam-version': Flags.option({ options: ['v1beta1', 'v1alpha2'] as const })({
      summary: 'API version of the Application, for --controller and --dry-run.',
      helpGroup: 'OAM',
      relationships: [{ type: 'some', flags: ['controller', 'dry-run'] }],
    }),
  };

  async run(): Promise<ShipResult | DryRunResult> {
    const { flags } = await this.parse(Up);
    if (flags['dry-run']) return this.dryRun(flags);
    const { shipApplication, shipObjects } = await import('../cli/delivery/ship.js');
    const { formatUp } = await import('../ui/delivery/results.js');
    const result = await (flags.controller
      ? shipApplication(flags, flags['oam-version'])
      : shipObjects(flags));
    this.print(() => formatUp(result));
    return result;
  }

  private async dryRun(flags: Interfaces.InferredFlags<typeof Up.flags>): Promise<DryRunResult> {
    const oamVersion = flags['oam-version'];
    const stage = flags.controller ? ({ stage: 'application', oamVersion } as const) : {};
    const sources = await render({
      ...sourceOptions(flags),
      ...stage,
      purpose: 'apply',
      allowEmpty: flags['allow-empty'],
    });
    const manifests = sources.oamApps.flatMap((oamApp) => oamApp.manifests(oamVersion));
    if (flags.controller) requireApplication(manifests);
    const objects = sources.resources.map(({ source }) => source.object);
    this.report(sources.warnings);
    this.print(() => writeYamlStream(flags.controller ? objects : [...manifests, ...objects]));
    return { application: manifests[0], objects };
  }
}
