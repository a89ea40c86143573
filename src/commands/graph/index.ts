import { stripVTControlCharacters } from 'node:util';
import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { outputFlag } from '../../cli/flags.js';
import { filterFlags, filterFromFlags, graphFlags, graphFromFlags } from '../../cli/graph-flags.js';
import { writeOutput } from '../../cli/output-file.js';
import { formatOfFile } from '../../cli/output-format.js';
import { resolveId } from '../../core/graph/address.js';
import { toDot } from '../../core/graph/formats/dot.js';
import { toMermaid } from '../../core/graph/formats/mermaid.js';
import { pictureOfListing, pictureOfView } from '../../core/graph/formats/picture.js';
import { toSvg } from '../../core/graph/formats/svg.js';
import type { Graph } from '../../core/graph/store/graph.js';
import type { Listing } from '../../core/graph/views/listing.js';
import { type ShowOptions, showGraph } from '../../core/graph/views/show.js';
import { LEVELS, type View } from '../../core/graph/views/view.js';
import { repeatableCheck } from '../../core/inspect/check-environments.js';
import type { OpenGraph } from '../../core/inspect/open.js';
import { toHtml } from '../../core/inspect/page.js';
import { pageDataOf } from '../../core/inspect/page-data.js';
import { writeJson } from '../../core/objects/json.js';
import { formatNamespaces } from '../../ui/graph/namespaces.js';
import { formatTree } from '../../ui/graph/tree.js';

const FORMATS = ['tree', 'json', 'dot', 'mermaid', 'svg', 'html'] as const;
type Format = (typeof FORMATS)[number];

export default class ShowGraph extends KeelsonCommand {
  static override summary = 'Show the objects of any source or cluster, and what each depends on.';
  static override description =
    'An edge runs from the object that holds a reference to its target. Without --level, every object is shown.';
  static override examples = [
    '<%= config.bin %> graph -f manifests',
    '<%= config.bin %> graph -f vela.yaml -o app.svg',
    '<%= config.bin %> graph -f manifests -o graph.html',
    '<%= config.bin %> graph --live --level cluster',
    '<%= config.bin %> graph --live -n shop --root deploy/api --format mermaid',
  ];
  static override flags = {
    ...graphFlags,
    ...filterFlags,
    format: Flags.option({ options: FORMATS })({
      summary: 'Output format. Default: told from the name of the --output file, else tree.',
    }),
    level: Flags.option({ options: LEVELS })({
      summary: "Show namespaces, a namespace's main objects, one workload, or one object's neighbours.",
    }),
    root: Flags.string({
      summary: 'The object that the workload and resource levels show.',
      helpValue: 'ID',
    }),
    output: outputFlag,
  };

  async run(): Promise<Listing | View> {
    const { flags } = await this.parse(ShowGraph);
    const format = flags.format ?? formatOfFile(flags.output, FORMATS) ?? (flags.json ? 'json' : 'tree');
    const opened = await graphFromFlags(flags);
    const { graph } = opened;
    const filter = filterFromFlags(flags, graph);
    if (flags.level === 'namespace' && flags.namespace) filter.namespaces ??= [flags.namespace];
    const root = flags.root && resolveId(graph, flags.root, flags.namespace);
    const shown = showGraph(graph, { level: flags.level, root, filter });

    if (flags.json && !flags.output) return shown;
    const text =
      format === 'html'
        ? await renderPage(opened, { level: flags.level, root, filter })
        : await render(graph, shown, format);
    if (flags.output) await writeOutput(flags.output, stripVTControlCharacters(text));
    else this.print(() => text);
    return shown;
  }
}

async function render(graph: Graph, shown: Listing | View, format: Exclude<Format, 'html'>): Promise<string> {
  if (format === 'json') return writeJson(shown, 2);
  const picture = 'level' in shown ? pictureOfView(graph, shown) : pictureOfListing(graph, shown);
  const tree = 'level' in shown && shown.level === 'cluster' ? formatNamespaces : formatTree;
  return { tree, dot: toDot, mermaid: toMermaid, svg: toSvg }[format](picture);
}

async function renderPage(opened: OpenGraph, { level, root, filter }: ShowOptions): Promise<string> {
  const data = pageDataOf(opened.graph, {
    ...(await repeatableCheck(opened, false)()),
    filter,
    clusters: opened.clusters.flatMap(({ name }) => name ?? []).sort(),
    notices: opened.warnings.map(({ message }) => message),
  });
  return toHtml({ graphs: [data], level, root });
}
