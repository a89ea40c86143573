import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { definitionsFlag } from '../../cli/flags.js';
import { DEFINITION_KINDS } from '../../core/oam/definitions/definition.js';
import { type DefinitionSummary, listDefinitions } from '../../core/oam/definitions/describe.js';
import { loadCatalog } from '../../core/sources/oam/definitions.js';
import { formatDefinitionList } from '../../ui/definitions.js';

export default class DefList extends KeelsonCommand {
  static override summary = 'List the component, trait, policy and step types.';
  static override description =
    'Lists the built-in types, those that keelson.yaml names and those given with --definitions. ' +
    'A definition that does not parse is listed with a warning.';
  static override examples = [
    '<%= config.bin %> def list',
    '<%= config.bin %> def list --kind trait --definitions platform/',
  ];
  static override flags = {
    definitions: definitionsFlag,
    kind: Flags.option({ options: DEFINITION_KINDS })({ summary: 'List only this kind.' }),
  };

  async run(): Promise<{ definitions: DefinitionSummary[] }> {
    const { flags } = await this.parse(DefList);
    const { catalog, warnings } = await loadCatalog(process.cwd(), flags.definitions);
    const definitions = listDefinitions(catalog, warnings).filter(
      ({ kind }) => !flags.kind || kind === flags.kind,
    );
    this.report(warnings);
    this.print(() => formatDefinitionList(definitions));
    return { definitions };
  }
}
