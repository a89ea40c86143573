import { Args } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { graphFlags, openOptions, withOpenOptions } from '../../cli/graph-flags.js';
import { resolveId } from '../../core/graph/address.js';
import { openFirstEnvironment } from '../../core/inspect/follow-environments.js';
import { UserError } from '../../core/objects/errors.js';
import { printProblems } from '../../ui/problems.js';

export default class Explore extends KeelsonCommand {
  static override summary = 'Browse what depends on what, in the terminal.';
  static override description =
    'Shows a tree of the objects beside what each uses and is used by, and redraws it when a file is saved or the cluster changes. Press ? for the keys, and q to quit.';
  static override examples = [
    '<%= config.bin %> graph explore -f manifests',
    '<%= config.bin %> graph explore secret/db --live -n shop',
    'helm template ./chart | <%= config.bin %> graph explore -f -',
  ];
  static override enableJsonFlag = false;
  static override args = {
    id: Args.string({
      description: "An object to start at: its id, or kubectl's form (secret/db).",
      // oclif would fill an absent argument with what was piped in.
      ignoreStdin: true,
    }),
  };
  static override flags = graphFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Explore);
    const hasKeyboard = process.stdin.isTTY || flags.file?.includes('-');
    if (!hasKeyboard || !process.stdout.isTTY || process.env.TERM === 'dumb') {
      throw new UserError('The explorer needs a terminal.', {
        code: 'usage',
        next: 'Use `keelson graph` for a tree, `keelson graph --json` for data, or `keelson graph check` for what is broken.',
      });
    }
    const first = await withOpenOptions(flags, openFirstEnvironment);
    const { graph, warnings } = first.opened;
    printProblems(warnings);
    const start = args.id === undefined ? undefined : resolveId(graph, args.id, flags.namespace);
    const { explore } = await import('../../ui/explore/explore.js');
    await explore(first, openOptions(flags), start);
  }
}
