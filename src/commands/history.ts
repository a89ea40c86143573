import { KeelsonCommand } from '../cli/command.js';
import { appFlags } from '../cli/delivery/flags.js';
import { sourceOptions } from '../cli/flags.js';
import type { App } from '../core/ledger/app.js';
import { openApp, readingSession } from '../core/release/open.js';
import { history, type RevisionSummary } from '../core/release/status.js';
import { formatHistory } from '../ui/delivery/results.js';

export default class History extends KeelsonCommand {
  static override summary = "List an app's revisions.";
  static override description = "Reads the app's ledger in the cluster, which keeps the last ten.";
  static override examples = ['<%= config.bin %> history', '<%= config.bin %> history --name shop -n shop'];
  static override flags = appFlags;

  async run(): Promise<{ app: App; revisions: RevisionSummary[] }> {
    const { flags } = await this.parse(History);
    const result = await history(readingSession(await openApp(sourceOptions(flags))));
    this.print(() => formatHistory(result.revisions));
    return result;
  }
}
