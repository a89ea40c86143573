import type { DevEvent, DevState, ForwardedEndpoint } from '../../core/dev/events.js';
import { formatPlan } from '../delivery/plan.js';
import { progressFormatter } from '../delivery/progress.js';
import { formatProblem } from '../problems.js';
import { printable } from '../text.js';
import type { Theme } from '../theme.js';

const MEANINGS: Readonly<Record<DevState, keyof Theme>> = {
  shipping: 'changed',
  copying: 'changed',
  building: 'changed',
  running: 'success',
  waiting: 'strong',
  failed: 'error',
  reconnecting: 'warning',
  stopping: 'changed',
};

/** Gives the lines that each event adds to the log. */
export function eventFormatter(context: string, theme: Theme): (event: DevEvent) => string[] {
  const formatProgress = progressFormatter();
  return (event) => {
    switch (event.type) {
      case 'state':
        return [formatState(event, theme)];
      case 'output':
        return [`${theme.faint(`${event.line.command} |`)} ${event.line.text}`];
      case 'endpoints':
        return event.endpoints.map((endpoint) => formatEndpoint(endpoint, theme));
      case 'plan': {
        const { app, plan } = event;
        // Each reconnection makes a plan, which mostly has nothing to do.
        if (plan.changes.every(({ action }) => action === 'unchanged')) return [];
        const warnings = plan.findings.filter(({ severity }) => severity === 'warning');
        return [
          formatPlan(plan, { app, context }, theme),
          ...warnings.map((each) => formatProblem(each, theme)),
        ];
      }
      default:
        return formatProgress(event);
    }
  };
}

export function formatState({ state, message }: { state: DevState; message: string }, theme: Theme): string {
  return theme[MEANINGS[state]](printable(message));
}

export function formatEndpoint({ name, url }: ForwardedEndpoint, theme: Theme): string {
  return `${printable(name)}: ${theme.name(printable(url))}`;
}
