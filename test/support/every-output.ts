import { toGithubAnnotations, toSarif } from '../../src/core/checks/annotations.js';
import { accessOf } from '../../src/core/graph/analyses/access.js';
import { findCycles } from '../../src/core/graph/analyses/cycles.js';
import { impactOf } from '../../src/core/graph/analyses/impact.js';
import { findOrphans } from '../../src/core/graph/analyses/orphans.js';
import { findUnused } from '../../src/core/graph/analyses/unused.js';
import { toDot } from '../../src/core/graph/formats/dot.js';
import { toMermaid } from '../../src/core/graph/formats/mermaid.js';
import { pictureOfListing, pictureOfView } from '../../src/core/graph/formats/picture.js';
import { filterNodes } from '../../src/core/graph/views/filter.js';
import { showGraph } from '../../src/core/graph/views/show.js';
import { checkOpenGraph } from '../../src/core/inspect/findings.js';
import { openGraph } from '../../src/core/inspect/open.js';
import { pageDataOf } from '../../src/core/inspect/page-data.js';
import { KeelsonError } from '../../src/core/objects/errors.js';
import { formatFindings } from '../../src/ui/findings.js';
import { formatAccess } from '../../src/ui/graph/access.js';
import { formatCycles, formatImpact, formatOrphans, formatUnused } from '../../src/ui/graph/analyses.js';
import { formatNamespaces } from '../../src/ui/graph/namespaces.js';
import { formatTree } from '../../src/ui/graph/tree.js';
import { formatProblem } from '../../src/ui/problems.js';
import { theme } from '../../src/ui/theme.js';

const problemsAsText = (problems) => problems.map((each) => formatProblem(each, theme)).join('\n');

/** What a piece of work prints, also if it refuses its input. A bug is thrown. */
export async function outputOf(work) {
  try {
    return [await work()].flat();
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error;
    return [problemsAsText(error.problems)];
  }
}

/** All that the graph commands print for these options, in this process. */
export async function graphOutputs(options) {
  const opened = await openGraph(options);
  const { graph } = opened;
  const nodes = [...filterNodes(graph, {})];
  const result = await checkOpenGraph(opened, { reportUnknown: true });
  const outputs = [
    problemsAsText(opened.warnings),
    formatFindings(result),
    toGithubAnnotations(result.findings),
    JSON.stringify([
      result,
      toSarif(result.findings, '1'),
      pageDataOf(graph, { ...result, filter: {}, clusters: [], notices: [] }),
    ]),
    formatCycles(graph, findCycles(graph)),
    formatOrphans(findOrphans(graph, nodes)),
    formatUnused(findUnused(graph, nodes).map((node) => ({ id: node.id, at: node.locate() }))),
  ];
  const draw = (view) => outputOf(() => drawings(graph, showGraph(graph, { filter: {}, ...view })));
  for (const level of [undefined, 'cluster', 'namespace']) outputs.push(...(await draw({ level })));
  for (const { id } of nodes) {
    for (const level of ['workload', 'resource']) outputs.push(...(await draw({ level, root: id })));
    outputs.push(formatImpact(graph, id, impactOf(graph, id, { depth: 5, direction: 'both' }), false));
    outputs.push(...(await outputOf(() => formatAccess(accessOf(graph, id)))));
  }
  return outputs;
}

function drawings(graph, shown) {
  const picture = shown.level ? pictureOfView(graph, shown) : pictureOfListing(graph, shown);
  const tree = shown.level === 'cluster' ? formatNamespaces : formatTree;
  return [JSON.stringify(shown), tree(picture), toDot(picture), toMermaid(picture)];
}
