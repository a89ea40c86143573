import type { HealthReport } from '../../core/health/report.js';
import type { Progress } from '../../core/ledger/progress.js';
import { printNote } from '../output.js';
import { formatProblem } from '../problems.js';
import { printable } from '../text.js';
import { stderrTheme } from '../theme.js';
import { formatLogLine } from './logs.js';

export interface ProgressDisplay {
  report: (progress: Progress) => void;
  /** Gives the terminal back, for a prompt or a result. A later report takes it again. */
  clear: () => void;
}

/** Progress as plain lines, for where there is no terminal. */
export function plainProgress(): ProgressDisplay {
  const format = progressFormatter();
  return {
    clear: () => {},
    report(progress) {
      const lines = format(progress);
      if (lines.length > 0) printNote(lines.join('\n'));
    },
  };
}

/** Gives the plain lines of each report. An object's health gets a line only when it has changed. */
export function progressFormatter(): (progress: Progress) => string[] {
  const lastLines = new Map<string, string>();
  function hasChanged(report: HealthReport): boolean {
    const line = healthLine(report);
    // What is healthy at first sight, as a ConfigMap is, was never waited for.
    const isNew = lastLines.has(report.id) ? lastLines.get(report.id) !== line : report.state !== 'healthy';
    if (isNew) lastLines.set(report.id, line);
    return isNew;
  }
  return (progress) =>
    progress.type === 'health' ? progress.reports.filter(hasChanged).map(healthLine) : linesOf(progress);
}

/** The lines that stay on the screen once the live display has moved on. */
export function linesOf(progress: Progress): string[] {
  if (progress.type === 'done') return [`${progress.outcome.padEnd(8)} ${printable(progress.id)}`];
  if (progress.type === 'note') return [printable(progress.message)];
  if (progress.type === 'event') {
    return [
      printable(`event    ${progress.id}: ${progress.reason}: ${progress.message.replace(/\s+/g, ' ')}`),
    ];
  }
  if (progress.type === 'log') return [`log      ${formatLogLine(progress, stderrTheme)}`];
  if (progress.type === 'warnings') {
    return progress.problems.map((problem) => formatProblem(problem, stderrTheme));
  }
  return [];
}

export function healthLine({ id, state, message }: HealthReport): string {
  const verb = state === 'healthy' || state === 'failed' ? state : 'waiting';
  return printable(`${verb.padEnd(8)} ${id}${message ? `: ${message}` : ''}`);
}
