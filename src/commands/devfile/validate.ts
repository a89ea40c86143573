import { Args } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { flattenFlags, flattenOptions, surroundingsFor } from '../../cli/devfile-flags.js';
import { validateAll } from '../../core/devfile/validate.js';
import type { Problem } from '../../core/objects/errors.js';
import { formatValidation } from '../../ui/devfile/validation.js';

export default class DevfileValidate extends KeelsonCommand {
  static override summary = 'Check devfiles against their schema and the rules between their parts.';
  static override description =
    'Reports every problem at the file, line and column where the text was written, also in a parent. Exits with 1 if any is an error; warnings pass.';
  static override examples = [
    '<%= config.bin %> devfile validate',
    '<%= config.bin %> devfile validate stacks/*/devfile.yaml --json',
    '<%= config.bin %> devfile validate --registry https://devfiles.example.com --var tag=1.4',
  ];
  static override strict = false;
  static override args = {
    file: Args.string({
      description: 'Devfiles, their folders, URLs, or -. Default: this folder.',
      ignoreStdin: true,
    }),
  };
  static override flags = flattenFlags;

  async run(): Promise<{ problems: Problem[] }> {
    const { argv, flags } = await this.parse(DevfileValidate);
    const names = argv.length > 0 ? [...new Set(argv.map(String))] : ['.'];
    const validation = await validateAll(names, surroundingsFor(names), flattenOptions(flags));
    this.print(() => formatValidation(validation, names.length));
    const { problems } = validation;
    if (problems.some(({ severity }) => severity === 'error')) this.markFailed();
    return { problems };
  }
}
