import type { DevEvent, ReportEvent } from '../../core/dev/events.js';
import { isInteractive, printNote, printResult } from '../output.js';
import { stderrTheme, theme } from '../theme.js';
import { eventFormatter } from './lines.js';

export interface DevDisplay {
  report: ReportEvent;
  /** Gives the terminal back. */
  close: () => void;
}

/** A live view on a terminal. Anywhere else, the URLs and the commands' output go to stdout and the rest to stderr. */
export async function openDevDisplay(context: string): Promise<DevDisplay> {
  if (isInteractive() && process.stdout.isTTY) return (await import('./live-view.js')).liveView(context);
  const formatResult = eventFormatter(context, theme);
  const formatNote = eventFormatter(context, stderrTheme);
  function report(event: DevEvent): void {
    const isResult = event.type === 'endpoints' || event.type === 'output';
    if (isResult) for (const line of formatResult(event)) printResult(line);
    else for (const line of formatNote(event)) printNote(line);
  }
  return { report, close: () => {} };
}
