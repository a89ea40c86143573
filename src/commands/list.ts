import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { clusterFlags } from '../cli/flags.js';
import { Clusters } from '../core/ledger/session.js';
import { type ListedApp, listApps } from '../core/release/list.js';
import { formatApps } from '../ui/delivery/apps.js';
import { printProblems } from '../ui/problems.js';

export default class List extends KeelsonCommand {
  static override summary = 'List the apps in a namespace, or in all.';
  static override description = "Shows each app's latest revision, as its ledger in the cluster records it.";
  static override examples = ['<%= config.bin %> list -n shop', '<%= config.bin %> list -A'];
  static override flags = {
    namespace: Flags.string({
      char: 'n',
      summary: 'Namespace to look in. Default: that of the kubeconfig context.',
      helpValue: 'NAME',
    }),
    'all-namespaces': Flags.boolean({
      char: 'A',
      summary: 'Look in every namespace.',
      exclusive: ['namespace'],
    }),
    ...clusterFlags,
  };

  async run(): Promise<{ apps: ListedApp[] }> {
    const { flags } = await this.parse(List);
    const clusters = await Clusters.open(flags);
    const namespace = flags['all-namespaces'] ? undefined : (flags.namespace ?? clusters.home.namespace);
    const { apps, warnings } = await listApps(clusters, namespace);
    printProblems(warnings);
    this.print(() => formatApps(apps, namespace));
    return { apps };
  }
}
