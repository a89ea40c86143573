import type { App } from '../ledger/app.js';
import type { Progress } from '../ledger/progress.js';
import type { PlanSummary } from '../plan/summary.js';

export type DevState =
  | 'shipping'
  | 'copying'
  | 'building'
  | 'running'
  /** Nothing is left to do until the next save. */
  | 'waiting'
  | 'failed'
  | 'reconnecting'
  | 'stopping';

/** A line that a command has written, without control sequences and Secret values. */
export interface OutputLine {
  command: string;
  stream: 'stdout' | 'stderr';
  text: string;
}

/** An endpoint, and where it is reached on this machine. */
export interface ForwardedEndpoint {
  name: string;
  url: string;
}

/** What the development loop tells whoever is watching. */
export type DevEvent =
  | Progress
  | { type: 'plan'; app: App; plan: PlanSummary }
  | { type: 'state'; state: DevState; message: string }
  | { type: 'output'; line: OutputLine }
  /** All that are forwarded now. */
  | { type: 'endpoints'; endpoints: readonly ForwardedEndpoint[] };

export type ReportEvent = (event: DevEvent) => void;
