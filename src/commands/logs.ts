import { Args, Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { appFlags } from '../cli/delivery/flags.js';
import { durationFlag, sourceOptions } from '../cli/flags.js';
import type { ContainerLine } from '../core/cluster/logs/streams.js';
import { logs } from '../core/release/logs.js';
import { openApp, readingSession } from '../core/release/open.js';
import { formatLogLine } from '../ui/delivery/logs.js';
import { theme } from '../ui/theme.js';

export default class Logs extends KeelsonCommand {
  static override summary = "Print the logs of an app's containers.";
  static override description =
    "Each line starts with its Pod and container. Control sequences are stripped, and the values of the app's Secrets are masked.";
  static override examples = [
    '<%= config.bin %> logs --follow',
    '<%= config.bin %> logs api --name shop -n shop --tail 50',
  ];
  static override args = {
    workload: Args.string({ description: 'Only the Pods of this object: NAME, KIND/NAME or an id.' }),
  };
  static override flags = {
    ...appFlags,
    follow: Flags.boolean({
      summary: 'Go on with new lines, restarts and new Pods, until Ctrl-C.',
      exclusive: ['json'],
    }),
    tail: Flags.integer({
      summary: 'Start with only the last lines of each log.',
      helpValue: 'LINES',
      min: 0,
    }),
    since: durationFlag({ summary: 'Leave out the lines that are older than this.', helpValue: 'DURATION' }),
  };

  async run(): Promise<{ lines: ContainerLine[] }> {
    const { args, flags } = await this.parse(Logs);
    const lines: ContainerLine[] = [];
    // A reader such as `head` closes the pipe once it has had enough.
    const closed = new AbortController();
    process.stdout.once('error', () => closed.abort());
    const session = { ...readingSession(await openApp(sourceOptions(flags))), signal: closed.signal };
    await logs(session, {
      workload: args.workload,
      follow: flags.follow,
      tailLines: flags.tail,
      sinceMs: flags.since,
      onLine: (line) =>
        this.jsonEnabled() ? lines.push(line) : this.print(() => formatLogLine(line, theme)),
      onProblem: (problem) => {
        this.report([problem]);
        if (problem.severity === 'error') this.markFailed();
      },
    });
    return { lines };
  }
}
