import { KeelsonCommand } from '../../cli/command.js';
import { filterFlags, filterFromFlags, graphFlags, graphFromFlags } from '../../cli/graph-flags.js';
import { findUnused } from '../../core/graph/analyses/unused.js';
import { filterNodes } from '../../core/graph/views/filter.js';
import type { Origin } from '../../core/objects/origin.js';
import { formatUnused } from '../../ui/graph/analyses.js';

export default class Unused extends KeelsonCommand {
  static override summary =
    'List the ConfigMaps, Secrets, claims, accounts and roles that nothing refers to.';
  static override description =
    'A program can also read an object through the API, which no manifest shows. Check that before you delete one.';
  static override examples = [
    '<%= config.bin %> graph unused -f manifests',
    '<%= config.bin %> graph unused --live -n shop --kind secret,cm',
  ];
  static override flags = { ...graphFlags, ...filterFlags };

  async run(): Promise<{ unused: { id: string; at: Origin }[] }> {
    const { flags } = await this.parse(Unused);
    const { graph } = await graphFromFlags(flags);
    const nodes = findUnused(graph, filterNodes(graph, filterFromFlags(flags, graph)));
    const unused = nodes.map((node) => ({ id: node.id, at: node.locate() }));
    this.print(() => formatUnused(unused));
    return { unused };
  }
}
