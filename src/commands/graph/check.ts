import { CheckCommand, checkFromFlags, findingsFlags } from '../../cli/check-command.js';
import { filterFlags, filterFromFlags, graphFlags } from '../../cli/graph-flags.js';
import type { CheckResult } from '../../core/checks/types.js';
import { filterNodes } from '../../core/graph/views/filter.js';

export default class Check extends CheckCommand {
  static override summary = 'Find broken references before they ship.';
  static override description =
    `Finds missing objects, keys and ports, selectors that match nothing, and duplicates. Exits with 1 if there is an error.

A reference that leads outside what was read is unknown, and is no error. Declare objects that something else creates with --external, or look them up with --live.`;
  static override examples = [
    '<%= config.bin %> graph check -f manifests',
    'helm template ./chart | <%= config.bin %> graph check -f - --external secret/registry',
    '<%= config.bin %> graph check --live -n shop',
    '<%= config.bin %> graph check -o keelson.sarif',
  ];
  static override flags = {
    ...graphFlags,
    ...filterFlags,
    ...findingsFlags,
  };

  async run(): Promise<CheckResult> {
    const { flags } = await this.parse(Check);
    return this.printFindings(flags, () => {
      return checkFromFlags(flags, {
        only: ['references'],
        select: ({ graph }) => filterNodes(graph, filterFromFlags(flags, graph)),
      });
    });
  }
}
