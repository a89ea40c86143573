import type { RunOptions } from '../../core/apply/approval.js';
import type { Ask } from '../../core/apply/executor.js';
import type { App } from '../../core/ledger/app.js';
import type { Session } from '../../core/ledger/session.js';
import { UserError, WorkError } from '../../core/objects/errors.js';
import type { PlanOptions } from '../../core/plan/plan.js';
import type { PlanSummary } from '../../core/plan/summary.js';
import type { OpenedApp } from '../../core/release/open.js';
import { formatPlan } from '../../ui/delivery/plan.js';
import { plainProgress } from '../../ui/delivery/progress.js';
import { askYesOrNo } from '../../ui/delivery/prompt.js';
import { isInteractive, printNote, printResult } from '../../ui/output.js';
import { printProblems } from '../../ui/problems.js';
import { printable } from '../../ui/text.js';
import { stderrTheme, theme } from '../../ui/theme.js';
import { EXIT } from '../exit-codes.js';
import type { RunFlags } from './flags.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** The options of a run that come from the terminal. `ask` is absent when nobody is there, and with `--yes`. */
type TerminalOptions = Omit<RunOptions, keyof PlanOptions> & { ask?: Ask };

/** Runs work that changes a cluster: shows its plan, asks, shows its progress, and lets Ctrl-C stop it in order. */
export async function runWithTerminal<T>(
  opened: OpenedApp,
  flags: RunFlags & { json?: boolean },
  work: (session: Session, options: TerminalOptions) => Promise<T>,
): Promise<T> {
  const { app, clusters, environment } = opened;
  const progress = isInteractive()
    ? (await import('../../ui/delivery/live-progress.js')).liveProgress()
    : plainProgress();
  const interruption = new AbortController();
  const place = { app, context: clusters.home.context };

  const canAsk = isInteractive({ readsStdin: flags.file?.includes('-') });

  function ask(question: string, withdrawal?: AbortSignal): Promise<boolean> {
    progress.clear();
    const signals = withdrawal ? [interruption.signal, withdrawal] : [interruption.signal];
    return askYesOrNo(printable(question), AbortSignal.any(signals));
  }

  async function confirm(): Promise<void> {
    if (!canAsk) throw unconfirmed();
    if (!(await ask('Go ahead?'))) throw new WorkError('Nothing was changed.', { code: 'up/declined' });
  }

  const options: TerminalOptions = {
    wait: flags.wait,
    timeoutMs: flags.timeout,
    show(plan) {
      progress.clear();
      if (!flags.json) printResult(formatPlan(plan, place, theme));
      else if (canAsk && !flags.yes) printNote(formatPlan(plan, place, stderrTheme));
      printProblems(plan.findings.filter(({ severity }) => severity === 'warning'));
    },
    confirm: flags.yes ? undefined : confirm,
    ask: canAsk && !flags.yes ? ask : undefined,
  };

  function interrupt(): void {
    // A second Ctrl-C means now, which is as safe as being killed.
    if (interruption.signal.aborted) process.exit(EXIT.failed);
    progress.report({ type: 'note', message: 'Stopping once the requests under way have ended.' });
    const next = 'Run the command again to finish. The ledger lists all that was written.';
    interruption.abort(new WorkError('Interrupted.', { code: 'up/interrupted', next }));
  }

  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    const session = { app, clusters, environment, signal: interruption.signal, report: progress.report };
    return await work(session, options);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    progress.clear();
  }
}

/** Prints a plan that is not carried out, for `diff` and the dry runs. One that would be refused exits with 1. */
export function previewPlan(
  plan: PlanSummary,
  { app, clusters }: OpenedApp,
  flags: { json?: boolean },
): PlanSummary & { app: App } {
  if (!flags.json) {
    printResult(formatPlan(plan, { app, context: clusters.home.context }, theme));
    printProblems(plan.findings);
  }
  if (plan.findings.some(({ severity }) => severity === 'error')) process.exitCode = EXIT.failed;
  return { app, ...plan };
}

function unconfirmed(): UserError {
  return new UserError('There is no terminal to confirm the plan on, so nothing was changed.', {
    code: 'up/unconfirmed',
    next: 'Add --yes.',
  });
}
