import type { CueProgram } from '../../cue/types.js';
import { UserError } from '../../objects/errors.js';
import type { Definition } from './definition.js';

export const USE_CONTROLLER = 'Hand the app to KubeVela with `keelson up --controller`.';

/** The template of a definition. Throws for one that gives the right objects only inside KubeVela's controller. */
export function runnableTemplate({ kind, spec, template }: Definition): CueProgram {
  if (!template) throw refusal('It has no CUE template.', USE_CONTROLLER);
  if (kind === 'policy' && spec.scope === 'Application') {
    throw refusal(
      'With `scope: "Application"` it rewrites the app instead of rendering objects.',
      USE_CONTROLLER,
    );
  }
  if (template.labels.includes('processing')) {
    const next = 'Pass the value in as a property.';
    throw refusal('Its `processing` asks for an HTTP call, which rendering never makes.', next);
  }
  return template;
}

function refusal(message: string, next: string): UserError {
  return new UserError(message, { code: 'oam/invalid-definition', next });
}
