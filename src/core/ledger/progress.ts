import type { HealthReport } from '../health/report.js';
import type { Problem } from '../objects/errors.js';

/** What a run tells whoever is watching. */
export type Progress =
  /** This many more objects are about to be written or deleted. */
  | { type: 'queued'; count: number }
  | { type: 'done'; id: string; outcome: 'created' | 'updated' | 'replaced' | 'deleted' | 'released' }
  /** The latest health of what is being waited for. */
  | { type: 'health'; reports: readonly HealthReport[] }
  /** A Kubernetes Event about an object that is being waited for, or about one of its new Pods. */
  | { type: 'event'; id: string; reason: string; message: string }
  /** A line that a Job or a hook has logged, without control sequences and Secret values. */
  | { type: 'log'; pod: string; container: string; text: string }
  | { type: 'note'; message: string }
  | { type: 'warnings'; problems: readonly Problem[] };
