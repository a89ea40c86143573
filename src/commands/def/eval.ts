import { Args, Flags } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { exportFile } from '../../core/cue/export-file.js';
import { parseFieldPath } from '../../core/cue/field-path.js';
import { sharedPackage } from '../../core/oam/definitions/shared-packages.js';
import { collectProblems, type Problem, UserError } from '../../core/objects/errors.js';
import { stringifyJson } from '../../core/objects/json.js';
import { readTextFile, readTextStream } from '../../core/objects/text.js';

type FileResult = { file: string; value: unknown } | { file: string; error: Problem; problems: Problem[] };

export default class DefEval extends KeelsonCommand {
  static override summary = 'Evaluate CUE files and print their data.';
  static override description =
    'Each file is evaluated on its own, by the evaluator that renders definitions, and printed as JSON. ' +
    'Every field that is printed must have a value. A file that fails does not stop the others. ' +
    'To try out a definition, add `context: {...}` and `template: parameter: {...}` to it.';
  static override examples = [
    '<%= config.bin %> def eval scratch.cue',
    '<%= config.bin %> def eval scratch.cue -e output.spec.containers[0]',
    '<%= config.bin %> def eval checks/*.cue --json',
    'cat redis.cue inputs.cue | <%= config.bin %> def eval - -e template.output',
  ];
  static override strict = false;
  static override args = {
    file: Args.string({
      description: 'CUE files, or - for standard input.',
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    expression: Flags.string({ char: 'e', summary: 'Print only this field.', helpValue: 'PATH' }),
  };

  async run(): Promise<{ results: FileResult[] }> {
    const { argv, flags } = await this.parse(DefEval);
    const path = flags.expression === undefined ? [] : parseFieldPath(flags.expression);
    if (!path) {
      throw new UserError(`"${flags.expression}" is not the path of a field.`, {
        code: 'usage',
        next: 'Write it like output.spec.containers[0] or labels["app.kubernetes.io/name"].',
      });
    }
    const results: FileResult[] = [];
    for (const file of argv.map(String)) {
      const problems: Problem[] = [];
      const value = await collectProblems(problems, async () => {
        const text = await (file === '-' ? readTextStream(process.stdin, file) : readTextFile(file));
        return exportFile(text, path, { file, packages: sharedPackage });
      });
      const [error] = problems;
      if (error) {
        this.report(problems);
        this.markFailed();
      } else {
        this.print(() => stringifyJson(value, null, 2));
      }
      results.push(error ? { file, error, problems } : { file, value });
    }
    return { results };
  }
}
