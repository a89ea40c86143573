import { pause } from '../../cluster/backoff.js';
import type { Field } from '../../oam/application/field.js';
import { WorkError } from '../../objects/errors.js';
import type { Action, StepRun } from '../action.js';
import { readDuration } from './fields.js';

export function suspend(properties: Field): Action {
  const message = properties.withKeys(['duration', 'message']).get('message').text() ?? '';
  const durationMs = readDuration(properties.get('duration'));
  return {
    async perform(run) {
      if (durationMs === undefined) run.requireApproval(message);
      else if (!run.isRepeat) await pauseFor(durationMs, message, run);
      return undefined;
    },
  };
}

async function pauseFor(durationMs: number, message: string, run: StepRun): Promise<void> {
  const allowedMs = (run.deadline ?? Number.POSITIVE_INFINITY) - Date.now();
  run.note(`Pausing for ${durationMs / 1000} s. ${message}`.trim());
  await pause(Math.max(0, Math.min(durationMs, allowedMs)), run.signal);
  run.signal.throwIfAborted();
  if (allowedMs < durationMs) {
    throw new WorkError('Its timeout ended before its duration.', { code: 'up/timeout' });
  }
}
