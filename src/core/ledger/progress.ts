import type { HealthReport } from '../health/report.js';
import type { Problem } from '../objects/errors.js';

/** What a run tells whoever is watching. */
export type Progress =
  /** This many more objects are about to be written or deleted. */
  | { type: 'queued'; count: number }
  | { type: 'done'; id: string; outcome: 'created' | 'updated' | 'replaced' | 'deleted' | 'released' }
  /** The latest verdicts on what is being waited for. */
  | { type: 'health'; reports: readonly HealthReport[] }
  | { type: 'note'; message: string }
  | { type: 'warnings'; problems: readonly Problem[] };
