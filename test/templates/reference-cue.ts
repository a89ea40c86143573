import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { program } from '../support/programs.js';
import { readForCue, writeCueModule } from './cue-module.js';

/** Evaluates definitions with the `cue` program, so that a fault in our evaluator cannot hide one in them. */
export function useReferenceCue() {
  let module = '';

  beforeAll(() => {
    module = mkdtempSync(join(tmpdir(), 'keelson-definitions-'));
    writeCueModule(module);
  });
  afterAll(() => rmSync(module, { recursive: true }));

  function evaluate(text: string, context: object, expression: string) {
    writeFileSync(join(module, 'main.cue'), `${text}\ncontext: ${JSON.stringify(context)}`);
    const args = ['export', 'main.cue', '--expression', expression];
    const result = spawnSync(program('cue'), args, { cwd: module, encoding: 'utf8' });
    if (result.status !== 0) throw new Error(result.stderr);
    return JSON.parse(result.stdout);
  }

  return {
    /** The template's `output`, `outputs`, `patch` and `errs`. */
    render(definition: string, parameter: object, output?: object) {
      const text = `${readForCue(`${definition}.cue`)}\ntemplate: parameter: ${JSON.stringify(parameter)}`;
      const context = {
        name: 'web',
        appName: 'shop',
        namespace: 'prod',
        clusterVersion: { minor: 34 },
        output,
      };
      return evaluate(text, context, '{for key, value in template if key != "parameter" {(key): value}}');
    },

    health(definition: string, context: object) {
      // The header's label is the type's name, which need not be an identifier.
      const text = readForCue(`${definition}.cue`).replace(/^\S+: \{$/m, 'header: {');
      const status = evaluate(text, {}, 'header.attributes.status');
      return [
        evaluate(status.healthPolicy, context, 'isHealth'),
        evaluate(status.customStatus, context, 'message'),
      ];
    },
  };
}
