import { Args, Flags } from '@oclif/core';
import { DocumentCommand } from '../../cli/devfile-command.js';
import { flattenFlags, flattenOptions, surroundingsFor } from '../../cli/devfile-flags.js';
import { outputFlag, repeatable } from '../../cli/flags.js';
import { mergeRaw } from '../../core/devfile/content/raw.js';
import { type Document, openDevfile } from '../../core/devfile/flatten/documents.js';
import { explain, type FieldSource } from '../../core/devfile/flatten/explain.js';
import { flatten } from '../../core/devfile/flatten/flatten.js';
import type { Devfile } from '../../core/devfile/model/devfile.js';
import type { KubeObject } from '../../core/objects/object.js';
import { writeYaml } from '../../core/objects/yaml/write.js';

interface MergeResult {
  devfile: Partial<Devfile>;
  fields?: FieldSource[];
  object?: KubeObject;
}

export default class DevfileMerge extends DocumentCommand {
  static override summary = 'Flatten a devfile with its parents and plugins.';
  static override description =
    'Follows each parent and plugin, applies the overrides, fills in defaults, inlines manifests and substitutes variables. The result is a valid devfile that needs no other file.';
  static override examples = [
    '<%= config.bin %> devfile merge devfile.yaml',
    '<%= config.bin %> devfile merge --var nodeVersion=24 -o flat.yaml',
    '<%= config.bin %> devfile merge --explain',
    '<%= config.bin %> devfile merge --as workspace | kubectl apply -f -',
    '<%= config.bin %> devfile merge main.yaml --raw --parent base.yaml --plugin tools.yaml',
  ];
  static override args = {
    file: Args.string({
      description: 'A devfile, its folder, a URL, or -.',
      default: '.',
      ignoreStdin: true,
    }),
  };
  static override flags = {
    parent: Flags.string({
      summary: 'Use this file as the parent, whatever the devfile names.',
      helpValue: 'FILE',
    }),
    plugin: Flags.string({
      summary: "Use this file for the devfile's next plugin, or as one more.",
      helpValue: 'FILE',
      ...repeatable,
    }),
    raw: Flags.boolean({
      summary: 'Merge content only: no schema check, imports, defaults, variables or source attributes.',
      exclusive: ['var', 'registry'],
    }),
    explain: Flags.boolean({ summary: 'Show which file set each field.', exclusive: ['output', 'as'] }),
    as: Flags.option({ options: ['workspace', 'template'] as const })({
      summary: 'Print a DevWorkspace or a DevWorkspaceTemplate instead of a devfile.',
    }),
    output: outputFlag,
    ...flattenFlags,
  };

  async run(): Promise<MergeResult> {
    const { args, flags } = await this.parse(DevfileMerge);
    const context = surroundingsFor([args.file, flags.parent, ...(flags.plugin ?? [])]);
    const open = (name: string): Promise<Document> => openDevfile(name, context);
    const main = await open(args.file);
    const parent = flags.parent === undefined ? undefined : await open(flags.parent);
    const plugins = await Promise.all((flags.plugin ?? []).map(open));
    const { devfile, warnings } = flags.raw
      ? mergeRaw(main, parent, plugins)
      : await flatten(main, { ...flattenOptions(flags), parent, plugins, standalone: !flags.as });
    this.report(warnings);

    if (flags.explain) {
      const fields = explain(devfile);
      const { formatExplanation } = await import('../../ui/devfile/explanation.js');
      this.print(() => formatExplanation(fields));
      return { devfile, fields };
    }
    if (flags.as) {
      const { asWorkspaceObject } = await import('../../core/devfile/schema/workspace-objects.js');
      const object = asWorkspaceObject(devfile, flags.as);
      await this.emit(flags.output, () => writeYaml(object));
      return { devfile, object };
    }
    await this.emit(flags.output, () => writeYaml(devfile));
    return { devfile };
  }
}
