import { KeelsonCommand } from '../../cli/command.js';
import { graphFlags, graphFromFlags } from '../../cli/graph-flags.js';
import { type Cycle, findCycles } from '../../core/graph/analyses/cycles.js';
import { formatCycles } from '../../ui/graph/analyses.js';

export default class Cycles extends KeelsonCommand {
  static override summary = 'List the groups of objects that depend on each other.';
  static override description =
    'Pairs that Kubernetes asks for, such as a StatefulSet and its Service or a volume and its claim, are left out.';
  static override examples = [
    '<%= config.bin %> graph cycles -f clusters/production',
    '<%= config.bin %> graph cycles --live',
  ];
  static override flags = graphFlags;

  async run(): Promise<{ cycles: Cycle[] }> {
    const { flags } = await this.parse(Cycles);
    const { graph } = await graphFromFlags(flags);
    const cycles = findCycles(graph);
    this.print(() => formatCycles(graph, cycles));
    return { cycles };
  }
}
