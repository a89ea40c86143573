import { Args, Flags } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { definitionsFlag } from '../../cli/flags.js';
import { DEFINITION_KINDS } from '../../core/oam/definitions/definition.js';
import { type DefinitionDetails, describeDefinition } from '../../core/oam/definitions/describe.js';
import { loadCatalog } from '../../core/sources/oam/definitions.js';
import { formatDefinition } from '../../ui/definitions.js';

export default class DefShow extends KeelsonCommand {
  static override summary = 'Show the properties of a component, trait, policy or step type.';
  static override description =
    "Prints a table of the definition's parameters, with their types, defaults and +usage comments. " +
    'A required property inside an optional one is needed only when the outer one is given.';
  static override examples = [
    '<%= config.bin %> def show webservice',
    '<%= config.bin %> def show redis --definitions platform/ --json',
  ];
  static override args = {
    name: Args.string({ description: 'Name of the type.', required: true, ignoreStdin: true }),
  };
  static override flags = {
    definitions: definitionsFlag,
    kind: Flags.option({ options: DEFINITION_KINDS })({
      summary: 'Choose between types that share the name.',
    }),
  };

  async run(): Promise<{ definition: DefinitionDetails }> {
    const { args, flags } = await this.parse(DefShow);
    const { catalog, warnings } = await loadCatalog(process.cwd(), flags.definitions);
    this.report(warnings);
    const definition = describeDefinition(catalog, args.name, flags.kind);
    this.print(() => formatDefinition(definition));
    return { definition };
  }
}
