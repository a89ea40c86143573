import { WorkError } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import type { Action } from '../action.js';
import { giving, NotYet, type Operation } from './operation.js';

export const conditionalWait: Operation = {
  // The condition often reads a status that is not there yet.
  takesIncompleteArgs: true,
  read(args, { step }) {
    const mayContinue = args.get('continue').flag();
    const reason = args.get('message').text() || `Waiting for the condition of step "${step.name}".`;
    return {
      async perform() {
        if (!mayContinue) throw new NotYet(reason);
        return undefined;
      },
    };
  },
};

export const fail: Operation = {
  read: (args) =>
    failing(args.get('message').text() || 'Its template says that it has failed.', 'workflow/failed'),
};

/** In KubeVela the step succeeds. Here a run that succeeds prunes, which would delete what later steps had applied. */
export const stop: Operation = {
  read(args) {
    return failing(
      `It has ended the workflow. ${args.get('message').text() ?? ''}`.trim(),
      'workflow/stopped',
    );
  },
};

/** For the built-in steps. Unlike `fail` under a condition, it hides nothing from the plan, and may refuse it. */
export const requirement: Operation = {
  read(args, { step, problems }) {
    if (!args.get('holds').flag()) {
      const reason = args.get('message').requiredText();
      problems.push({ severity: 'error', code: 'workflow/failed', message: reason, at: step.locate() });
    }
    return giving({});
  },
};

export const message: Operation = {
  read: (args) => noting(args.get('message').text()),
};

export const log: Operation = {
  read(args) {
    const { value } = args.get('data');
    return noting(value === undefined || typeof value === 'string' ? value : stringifyJson(value));
  },
};

/** Variables share their names with the outputs of steps, as they do in KubeVela. */
export const variable: Operation = {
  read(args) {
    const name = args.get('path').requiredText();
    const isPut = args.get('method').oneOf(['Get', 'Put']) === 'Put';
    return {
      async perform({ outputs }) {
        if (isPut) outputs.set(name, args.get('value').value ?? null);
        if (outputs.has(name)) return { value: outputs.get(name) };
        throw new WorkError(`No variable or output is named "${name}".`, {
          code: 'workflow/no-variable',
          next: 'Make sure that the step which sets it runs first.',
        });
      },
    };
  },
};

function failing(reason: string, code: string): Action {
  return { perform: () => Promise.reject(new WorkError(reason, { code })) };
}

function noting(text: string | undefined): Action {
  return {
    async perform(run) {
      if (text) run.note(text);
      return undefined;
    },
  };
}
