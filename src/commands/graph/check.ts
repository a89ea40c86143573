import { stripVTControlCharacters } from 'node:util';
import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { outputFlag } from '../../cli/flags.js';
import { filterFlags, filterFromFlags, graphFlags, graphFromFlags } from '../../cli/graph-flags.js';
import { writeOutput } from '../../cli/output-file.js';
import { formatOfFile } from '../../cli/output-format.js';
import { toGithubAnnotations, toSarif } from '../../core/checks/annotations.js';
import type { CheckResult } from '../../core/checks/types.js';
import { filterNodes } from '../../core/graph/views/filter.js';
import { checkOpenGraph } from '../../core/inspect/findings.js';
import { writeJson } from '../../core/objects/json.js';
import { formatFindings } from '../../ui/graph/findings.js';

const FORMATS = ['text', 'json', 'sarif', 'github'] as const;

export default class Check extends KeelsonCommand {
  static override summary = 'Find broken references before they ship.';
  static override description =
    `Finds missing objects, keys and ports, selectors that match nothing, and duplicates. Exits with 1 if there is an error.

A reference that leads outside what was read is unknown, and is no error. Declare objects that something else creates with --external, or look them up with --live.`;
  static override examples = [
    '<%= config.bin %> graph check -f manifests',
    'helm template ./chart | <%= config.bin %> graph check -f - --external secret/registry',
    '<%= config.bin %> graph check --live -n shop',
    '<%= config.bin %> graph check -o keelson.sarif',
  ];
  static override flags = {
    ...graphFlags,
    ...filterFlags,
    format: Flags.option({ options: FORMATS })({
      summary: 'Output format. Default: told from the name of the --output file, else text.',
    }),
    'show-unknown': Flags.boolean({ summary: 'Warn of each reference that could not be checked.' }),
    output: outputFlag,
  };

  async run(): Promise<CheckResult> {
    const { flags } = await this.parse(Check);
    const format = flags.format ?? formatOfFile(flags.output, FORMATS) ?? (flags.json ? 'json' : 'text');
    const opened = await graphFromFlags(flags);
    const nodes = filterNodes(opened.graph, filterFromFlags(flags, opened.graph));
    const result = await checkOpenGraph(opened, {
      only: ['references'],
      nodes,
      reportUnknown: flags['show-unknown'],
    });

    const render = {
      text: () => formatFindings(result),
      json: () => writeJson(result, 2),
      sarif: () => writeJson(toSarif(result.findings, this.config.version), 2),
      github: () => toGithubAnnotations(result.findings),
    }[format];
    if (flags.output) await writeOutput(flags.output, stripVTControlCharacters(render()));
    else this.print(render);
    if (result.findings.some(({ severity }) => severity === 'error')) this.markFailed();
    return result;
  }
}
