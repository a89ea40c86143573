import { Args, Flags } from '@oclif/core';
import { cdk8sScriptFlags } from '../cli/cdk8s-flags.js';
import { KeelsonCommand } from '../cli/command.js';
import { clusterFlags, outputFlag } from '../cli/flags.js';
import { type ImportedModule, importTypes } from '../core/synth/import/import.js';
import { printProblems } from '../ui/problems.js';
import { count, printable } from '../ui/text.js';

export default class Import extends KeelsonCommand {
  static override summary = 'Generate typed constructs from CRDs, a cluster or a Helm chart.';
  static override description =
    'Writes a TypeScript module for each API group, with the class names that cdk8s gives. ' +
    'With no SPEC it imports what cdk8s.yaml lists. The core kinds are also in keelson/k8s, with no import.';
  static override examples = [
    '<%= config.bin %> import crds/certificates.yaml',
    '<%= config.bin %> import https://example.com/operator/crds.yaml',
    '<%= config.bin %> import cluster --context staging',
  ];
  static override args = {
    spec: Args.string({
      description:
        'A CRD file or URL; `cluster`; `k8s` for its core kinds alone; `k8s@1.33.0`; `github:OWNER/REPO`; or `helm:URL/CHART@VERSION`.',
      multiple: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    ...clusterFlags,
    ...cdk8sScriptFlags,
    output: { ...outputFlag, summary: 'Folder to write to. Default: imports.' },
    'class-prefix': Flags.string({
      summary: 'Start each class name with this. Default: Kube for the core kinds, and nothing for CRDs.',
      helpValue: 'PREFIX',
    }),
  };

  async run(): Promise<{ modules: ImportedModule[] }> {
    const { args, flags } = await this.parse(Import);
    const { modules, warnings } = await importTypes({
      cwd: process.cwd(),
      specs: args.spec ?? [],
      folder: flags.output,
      classPrefix: flags['class-prefix'],
      connect: async () => (await import('../core/cluster/connect.js')).connectReader(flags),
    });
    printProblems(warnings);
    const describe = ({ file, classes }: ImportedModule): string =>
      `${printable(file)} (${count(classes.length, 'class', 'classes')})`;
    this.print(() => modules.map(describe).join('\n'));
    return { modules };
  }
}
