import { Args, Flags } from '@oclif/core';
import { DocumentCommand } from '../../cli/devfile-command.js';
import { surroundingsFor } from '../../cli/devfile-flags.js';
import { outputFlag } from '../../cli/flags.js';
import { overrideRaw } from '../../core/devfile/content/raw.js';
import { openDevfile } from '../../core/devfile/flatten/documents.js';
import type { Devfile } from '../../core/devfile/model/devfile.js';
import { writeYaml } from '../../core/objects/yaml/write.js';

export default class DevfileOverride extends DocumentCommand {
  static override summary = "Apply one set of overrides to a devfile's content.";
  static override description =
    'PATCH holds what would stand under `parent` or `plugin`. It can change what BASE defines, but cannot add a top-level entry. No reference is followed and no default is filled in.';
  static override examples = [
    '<%= config.bin %> devfile override base.yaml patch.yaml',
    '<%= config.bin %> devfile override tools.yaml patch.yaml --as plugin',
  ];
  static override args = {
    base: Args.string({ description: 'The content to change.', required: true, ignoreStdin: true }),
    patch: Args.string({ description: 'The overrides.', required: true, ignoreStdin: true }),
  };
  static override flags = {
    as: Flags.option({ options: ['parent', 'plugin'] as const })({
      summary: "The kind of overrides. A plugin's reach only components and commands.",
      default: 'parent',
    }),
    output: outputFlag,
  };

  async run(): Promise<{ devfile: Partial<Devfile> }> {
    const { args, flags } = await this.parse(DevfileOverride);
    const context = surroundingsFor([args.base, args.patch]);
    const base = await openDevfile(args.base, context);
    const patch = await openDevfile(args.patch, context);
    const { devfile, warnings } = overrideRaw(base, patch, flags.as);
    this.report(warnings);
    await this.emit(flags.output, () => writeYaml(devfile));
    return { devfile };
  }
}
