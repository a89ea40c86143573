import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { clusterFlags, sourceFlags, sourceOptions } from '../cli/flags.js';
import type { KubeObject } from '../core/objects/object.js';
import { writeYamlStream } from '../core/objects/yaml/write.js';
import { loadSources } from '../core/sources/load.js';

export default class Synth extends KeelsonCommand {
  static override summary = 'Turn any source into native Kubernetes objects.';
  static override examples = ['<%= config.bin %> synth -f vela.yaml --stage application'];
  static override flags = {
    ...sourceFlags,
    ...clusterFlags,
    stdout: Flags.boolean({ char: 'p', summary: 'Print the objects instead of writing files.' }),
    stage: Flags.option({ options: ['application', 'configuration'] as const })({
      summary: 'Stop at this OAM stage.',
    }),
    'oam-version': Flags.option({ options: ['v1beta1', 'v1alpha2'] as const })({
      summary: 'API version of the OAM Application.',
    }),
  };

  async run(): Promise<{ objects: KubeObject[] }> {
    const { flags } = await this.parse(Synth);
    const options = { ...sourceOptions(flags), stage: flags.stage, oamVersion: flags['oam-version'] };
    const sources = await loadSources(options);
    const objects = sources.objects.map(({ object }) => object);
    this.report(sources.warnings);
    this.print(() => writeYamlStream(objects));
    return { objects };
  }
}
