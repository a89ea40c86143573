import { z } from 'zod';
import { LEVELS } from '../core/graph/views/view.js';

/* The shapes that several routes share. They type the handlers, and are published in the OpenAPI document. */

export const texts = z.array(z.string());
export const count = z.int();
export const time = z.iso.datetime();
const textMap = z.record(z.string(), z.string());

export const resource = z.object({
  id: z.string(),
  kind: z.string(),
  name: z.string(),
  namespace: z.string(),
  groupVersion: z.string().optional(),
  labels: textMap.optional(),
  annotations: textMap.optional(),
  ownerReferences: z
    .array(z.object({ kind: z.string(), name: z.string(), uid: z.string() }).partial())
    .optional(),
  uid: z.string().optional(),
  resourceVersion: z.string().optional(),
  clusterId: z.string().optional(),
  missing: z.literal(true).optional().describe('The object is referred to, but is not in the graph.'),
});
export const resources = z.array(resource);

export const edges = z.array(
  z.object({
    from: z.string(),
    to: z.string(),
    type: z.string(),
    field: z.string().optional(),
    attributes: textMap.optional(),
  }),
);

export const listing = z.object({ resources, edges });

export const view = z.object({
  level: z.enum(LEVELS),
  nodes: z.array(
    z.object({
      id: z.string(),
      type: z.enum(['resource', 'aggregated']),
      level: z.enum(LEVELS).optional(),
      label: z.string().optional(),
      kind: z.string().optional(),
      namespace: z.string().optional(),
      name: z.string().optional(),
      children_count: count.optional(),
      children_summary: z.record(z.string(), count).optional(),
      edge_count_in: count,
      edge_count_out: count,
    }),
  ),
  edges: z.array(z.object({ from: z.string(), to: z.string(), type: z.string().optional(), count })),
  truncated: z.boolean().optional(),
  mermaid: z.string().optional(),
});

export const origin = z
  .object({
    file: z.string(),
    line: count,
    column: count,
    construct: z.string(),
    component: z.string(),
    trait: z.string(),
    property: z.string(),
    cluster: z.string(),
  })
  .partial();

export const problem = z.object({
  severity: z.enum(['error', 'warning']),
  code: z.string(),
  message: z.string(),
  at: origin.optional(),
  next: z.string().optional(),
});

export const findings = z.array(
  problem.extend({
    check: z.string(),
    holder: z.string(),
    target: z.string(),
    part: z.string().optional(),
    field: z.string(),
  }),
);

export const orphans = z.array(z.object({ resource, reason: z.enum(['orphan', 'standalone_pod']) }));

export const cycles = z.array(
  z.object({ members: resources, category: z.enum(['bootstrap-cert', 'intentional', 'unknown']) }),
);

export const failure = z.object({ error: z.string(), code: z.string() });
