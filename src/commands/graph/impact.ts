import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { repeatable } from '../../cli/flags.js';
import { graphFlags, graphFromFlags, idArg } from '../../cli/graph-flags.js';
import { resolveId } from '../../core/graph/address.js';
import {
  type Affected,
  DEFAULT_DEPTH,
  DIRECTIONS,
  impactOf,
  MAX_DEPTH,
  resolveEdgeTypes,
} from '../../core/graph/analyses/impact.js';
import { formatImpact } from '../../ui/graph/analyses.js';

export default class Impact extends KeelsonCommand {
  static override summary = 'Show what would break if an object changed or went.';
  static override description =
    'Follows edges back from the object, and shows the path by which each other one is hit.';
  static override examples = [
    '<%= config.bin %> graph impact secret/db -f manifests',
    '<%= config.bin %> graph impact shop/ConfigMap/settings --live --depth 1',
    '<%= config.bin %> graph impact deploy/api --direction dependencies --edge-type USES_SECRET',
  ];
  static override args = { id: idArg };
  static override flags = {
    ...graphFlags,
    depth: Flags.integer({
      summary: 'How many edges to follow.',
      default: DEFAULT_DEPTH,
      min: 1,
      max: MAX_DEPTH,
    }),
    direction: Flags.option({ options: DIRECTIONS, default: 'dependents' as const })({
      summary: 'Follow what depends on the object, what it depends on, or both.',
    }),
    'edge-type': Flags.string({
      summary: 'Follow only edges of this type.',
      helpValue: 'TYPE',
      delimiter: ',',
      ...repeatable,
    }),
  };

  async run(): Promise<{ source: string; affected: Affected[] }> {
    const { args, flags } = await this.parse(Impact);
    const { graph } = await graphFromFlags(flags);
    const source = resolveId(graph, args.id, flags.namespace);
    const edgeTypes = resolveEdgeTypes(graph, flags['edge-type'] ?? []);
    const reach = (depth: number): Affected[] =>
      impactOf(graph, source, { depth, direction: flags.direction, edgeTypes });
    const affected = reach(flags.depth);
    this.print(() => {
      const isTruncated = reach(flags.depth + 1).length > affected.length;
      return formatImpact(graph, source, affected, isTruncated);
    });
    return { source, affected };
  }
}
