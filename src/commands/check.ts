import { Flags } from '@oclif/core';
import { CheckCommand, findingsFlags } from '../cli/check-command.js';
import { repeatable } from '../cli/flags.js';
import { graphFlags, graphFromFlags } from '../cli/graph-flags.js';
import { CHECK_NAMES, type CheckResult } from '../core/checks/types.js';
import { checkOpenGraph } from '../core/inspect/findings.js';
import { render } from '../core/sources/render.js';

export default class Check extends CheckCommand {
  static override summary = 'Find what the API server would refuse and what would not work, with no cluster.';
  static override flags = {
    ...graphFlags,
    only: Flags.option({ options: CHECK_NAMES })({
      summary: 'Run only these checks.',
      delimiter: ',',
      ...repeatable,
    }),
    'kubernetes-version': Flags.string({
      summary: "Kubernetes version to check for. Default: the cluster's with --live, else the newest.",
      helpValue: 'VERSION',
    }),
    crds: Flags.string({
      summary: 'File or folder of CustomResourceDefinitions to check custom resources against.',
      helpValue: 'PATH',
      ...repeatable,
    }),
    ...findingsFlags,
  };

  async run(): Promise<CheckResult> {
    const { flags } = await this.parse(Check);
    return this.printFindings(flags, async () => {
      const crds = flags.crds && (await render({ files: flags.crds, cwd: process.cwd() }));
      return checkOpenGraph(await graphFromFlags(flags), {
        only: flags.only,
        kubernetesVersion: flags['kubernetes-version'],
        crds: crds?.objects.map(({ object }) => object),
        reportUnknown: flags['show-unknown'],
      });
    });
  }
}
