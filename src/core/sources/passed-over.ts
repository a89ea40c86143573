import type { Problem } from '../objects/errors.js';
import { shortList } from '../objects/wording.js';
import type { Entry } from './types.js';

const NAMES_SHOWN = 3;

const REASONS = {
  foreign: { what: 'what is no manifest, Appfile or devfile', next: undefined },
  app: { what: 'construct apps, since a scan runs no code', next: 'To run one, name it with -f.' },
  output: { what: 'what `keelson synth` wrote', next: 'To read it, name its folder with -f.' },
  ignored: { what: 'what Git ignores', next: 'To read it, name it with -f.' },
  unused: {
    what: 'what no kustomization, chart or GitOps object uses',
    next: 'To read it, name it with -f.',
  },
};

/** A file or folder that a scan found and did not take for a source. */
export interface PassedOver extends Entry {
  reason: keyof typeof REASONS;
}

/** One warning for each reason. */
export function passedOverWarnings(passedOver: readonly PassedOver[]): Problem[] {
  return Object.entries(REASONS).flatMap(([reason, { what, next }]): Problem[] => {
    const names = passedOver.filter((entry) => entry.reason === reason).map(({ name }) => name);
    if (names.length === 0) return [];
    const message = `Passed over ${what}: ${shortList(names.sort(), NAMES_SHOWN)}.`;
    return [{ severity: 'warning', code: 'source/passed-over', message, next }];
  });
}
