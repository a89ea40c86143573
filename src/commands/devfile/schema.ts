import { Args, Flags } from '@oclif/core';
import { DocumentCommand } from '../../cli/devfile-command.js';
import { outputFlag } from '../../cli/flags.js';
import { SCHEMA_VERSIONS } from '../../core/devfile/model/editions.js';
import { jsonSchema, SCHEMA_NAMES, type SchemaName } from '../../core/devfile/schema/json-schema.js';
import { workspaceCrds } from '../../core/devfile/schema/workspace-objects.js';
import type { DataMap } from '../../core/objects/data.js';
import { UserError } from '../../core/objects/errors.js';
import type { KubeObject } from '../../core/objects/object.js';
import { writeYamlStream } from '../../core/objects/yaml/write.js';

export default class DevfileSchema extends DocumentCommand {
  static override summary = 'Print a JSON schema for devfiles, or the DevWorkspace CRDs.';
  static override description =
    'All are generated from the model that `devfile validate` checks against, so an editor and Keelson agree.';
  static override examples = [
    '<%= config.bin %> devfile schema',
    '<%= config.bin %> devfile schema --schema-version 2.2.0 --ide -o devfile.schema.json',
    '<%= config.bin %> devfile schema crds | kubectl apply -f -',
  ];
  static override args = {
    name: Args.string({
      description: 'What to print.',
      options: [...SCHEMA_NAMES, 'crds'],
      default: 'devfile',
      ignoreStdin: true,
    }),
  };
  static override flags = {
    'schema-version': Flags.option({ options: SCHEMA_VERSIONS })({
      summary: 'Version of the devfile schema. Default: the newest.',
    }),
    ide: Flags.boolean({ summary: 'For editors: with hover text, and without defaults.' }),
    output: outputFlag,
  };

  async run(): Promise<{ schema: DataMap } | { objects: KubeObject[] }> {
    const { args, flags } = await this.parse(DevfileSchema);
    if (flags['schema-version'] && args.name !== 'devfile') throw notFor('--schema-version', args.name);
    if (args.name === 'crds') {
      if (flags.ide) throw notFor('--ide', args.name);
      const objects = workspaceCrds();
      await this.emit(flags.output, () => writeYamlStream(objects));
      return { objects };
    }
    const schema = jsonSchema(args.name as SchemaName, { version: flags['schema-version'], ide: flags.ide });
    await this.emit(flags.output, () => JSON.stringify(schema, null, 2));
    return { schema };
  }
}

function notFor(flag: string, name: string): UserError {
  return new UserError(`${flag} does not apply to ${name}.`, { code: 'usage', next: 'Leave it out.' });
}
