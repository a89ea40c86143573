import { KeelsonCommand } from '../../cli/command.js';
import { sourceFlags, sourceOptions } from '../../cli/flags.js';
import { describeOrigin, type Origin } from '../../core/objects/origin.js';
import { findEnvironments } from '../../core/sources/environments.js';
import { noObjects } from '../../core/sources/render.js';
import { formatTable } from '../../ui/table.js';
import { printable } from '../../ui/text.js';

interface ListedEnvironment {
  name: string;
  kind: string;
  at: Origin;
  sources: string[];
  namespace?: string;
  context?: string;
}

export default class EnvList extends KeelsonCommand {
  static override summary = 'List the environments of the sources, with where each came from.';
  static override description =
    'An environment is declared in keelson.yaml, or found in a folder: an overlay, a chart, a Flux cluster or an Argo CD destination.';
  static override examples = ['<%= config.bin %> env list', '<%= config.bin %> env list -f deploy --json'];
  static override flags = { file: sourceFlags.file, env: sourceFlags.env, offline: sourceFlags.offline };

  async run(): Promise<{ environments: ListedEnvironment[] }> {
    const { flags } = await this.parse(EnvList);
    const found = await findEnvironments(sourceOptions(flags));
    this.report(found.flatMap(({ warnings }) => warnings));
    if (found.every(({ sources }) => sources.length === 0)) throw noObjects();
    const environments = found.map(({ name, kind, at, sources, context: { project } }) => ({
      name,
      kind,
      at,
      sources: [...new Set(sources.map((source) => source.name))],
      namespace: project.namespace,
      context: project.cluster.context,
    }));
    const rows = environments.map(({ name, kind, at, namespace = '', context = '' }) => [
      name,
      kind,
      describeOrigin(at),
      namespace,
      context,
    ]);
    this.print(() =>
      formatTable([
        ['NAME', 'KIND', 'FROM', 'NAMESPACE', 'CONTEXT'],
        ...rows.map((row) => row.map(printable)),
      ]),
    );
    return { environments };
  }
}
