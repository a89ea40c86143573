import { KeelsonCommand } from '../../cli/command.js';
import { filterFlags, filterFromFlags, graphFlags, graphFromFlags } from '../../cli/graph-flags.js';
import { findOrphans, type Orphan } from '../../core/graph/analyses/orphans.js';
import { filterNodes } from '../../core/graph/views/filter.js';
import { formatOrphans } from '../../ui/graph/analyses.js';

export default class Orphans extends KeelsonCommand {
  static override summary = 'List Pods with no owner, and objects that nothing refers to.';
  static override description =
    "This is KubeAtlas's rule, which passes over kinds that may stand alone. For ConfigMaps, Secrets, claims, accounts and roles, use `graph unused`.";
  static override examples = ['<%= config.bin %> graph orphans --live -n shop'];
  static override flags = { ...graphFlags, ...filterFlags };

  async run(): Promise<{ orphans: Orphan[] }> {
    const { flags } = await this.parse(Orphans);
    const { graph } = await graphFromFlags(flags);
    const orphans = findOrphans(graph, filterNodes(graph, filterFromFlags(flags, graph)));
    this.print(() => formatOrphans(orphans));
    return { orphans };
  }
}
