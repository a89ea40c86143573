import { z } from 'zod';
import { isViolation } from '../../core/graph/analyses/constraints.js';
import { impactOf } from '../../core/graph/analyses/impact.js';
import { listGraph } from '../../core/graph/views/listing.js';
import * as schemas from '../schemas.js';
import type { Served } from '../served.js';
import { cyclesIn, findingsIn, MAX_DEPTH, orphansIn } from './analyses.js';
import { pageOf } from './diagnose-page.js';
import { filterFor, type Scope, scopeQuery } from './locate.js';
import { Reply, type Route, route } from './route.js';

const HTML = 'text/html; charset=utf-8';
const TOP_BLAST_RADII = 10;

const report = z.object({
  generatedAt: schemas.time,
  kubeAtlasVersion: z.string().describe("Keelson's version, under the name that clients read."),
  scope: z.object({ namespace: z.string().optional(), allNamespaces: z.boolean() }),
  resourceCount: schemas.count,
  edgeCount: schemas.count,
  graph: schemas.listing,
  findings: schemas.findings,
  orphans: schemas.orphans,
  cycles: schemas.cycles,
  topBlastRadius: z.array(z.object({ resource: schemas.resource, affected: schemas.count })),
  policyViolations: z.array(
    z.object({ policy: z.string(), resource: z.string(), message: z.string().optional() }),
  ),
});
export type Report = z.output<typeof report>;

async function reportOn(served: Served, scope: Scope): Promise<Report> {
  const findings = await findingsIn(served, scope);
  const { graph } = served;
  const listing = listGraph(graph, filterFor(served, scope));
  const radii = listing.resources.map((resource) => {
    return { resource, affected: impactOf(graph, resource.id, { depth: MAX_DEPTH }).length };
  });
  // Not from the listing's edges: a policy usually lies outside the namespace that breaks it.
  const violations = listing.resources.flatMap(({ id }) => graph.incoming(id).filter(isViolation));
  return {
    generatedAt: new Date().toISOString(),
    kubeAtlasVersion: served.version,
    scope: { namespace: scope.namespace, allNamespaces: scope.namespace === undefined },
    resourceCount: listing.resources.length,
    edgeCount: listing.edges.length,
    graph: listing,
    findings,
    orphans: orphansIn(served, scope),
    cycles: cyclesIn(served, scope),
    topBlastRadius: radii
      .filter(({ affected }) => affected > 0)
      .sort((a, b) => b.affected - a.affected)
      .slice(0, TOP_BLAST_RADII),
    policyViolations: violations.map(({ from, to, attributes }) => {
      return { policy: from, resource: to, message: attributes?.violation_message };
    }),
  };
}

export const diagnoseRoute: Route = route({
  path: '/diagnose',
  summary: 'The graph and every analysis of it, in one report.',
  query: { format: z.enum(['json', 'html']).default('json'), ...scopeQuery },
  reply: report,
  media: [HTML],
  async handle({ served }, { format, ...scope }) {
    const result = await reportOn(served, scope);
    return format === 'json' ? result : new Reply(HTML, String(await pageOf(result)));
  },
});
