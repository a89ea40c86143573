import { append, describeType, isMap, listAt, stringAt, valueAt } from '../../objects/data.js';
import { describePath, type FieldPath } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';
import { kindKey } from '../ids.js';
import type { Graph } from '../store/graph.js';
import { walk } from '../table/path.js';
import type { GraphNode } from '../types.js';
import type { Finding } from './check.js';

interface Mistake extends Pick<Finding, 'severity' | 'code' | 'part' | 'next'> {
  field: FieldPath;
  /** The end of the sentence that starts with the object. */
  predicate: string;
}

/** Operators complete the pod templates of their own kinds, and webhooks complete Pods. */
const WORKLOAD_GROUPS = ['apps', 'batch'];
const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'];

/** What is wrong within one object of the sources, whatever the other objects are. */
export function findMistakes(graph: Graph, holders: readonly GraphNode[] = graph.nodes()): Finding[] {
  return holders.flatMap((node) => {
    return mistakesIn(graph, node).map(({ field, predicate, ...details }) => ({
      ...details,
      holder: node.id,
      target: node.id,
      field: describePath(field),
      message: `${node.kind} "${node.name}" ${predicate}.`,
      at: node.locate(field),
    }));
  });
}

function mistakesIn(graph: Graph, node: GraphNode): Mistake[] {
  if (node.live) return [];
  if (WORKLOAD_GROUPS.includes(node.group)) return workloadMistakes(graph, node);
  const kind = kindKey(node);
  if (kind === 'Service') return structuredSelector(node);
  if (kind !== 'ConfigMap' || !isMap(node.object.data)) return [];
  return Object.entries(node.object.data).flatMap(([key, value]) => unquoted(value, ['data', key]));
}

function workloadMistakes({ table }: Graph, node: GraphNode): Mistake[] {
  const path = table.rulesFor(node).pods?.template;
  if (!path) return [];
  const claims = listAt(node.object, ['spec', 'volumeClaimTemplates']).map((claim) =>
    valueAt(claim, ['metadata']),
  );
  const mistakes: Mistake[] = [];
  for (const { value: template, at } of walk(path, node.object, [])) {
    const volumes = namesIn([...listAt(template, ['spec', 'volumes']), ...claims]);
    for (const list of ['initContainers', 'containers']) {
      for (const [index, container] of listAt(template, ['spec', list]).entries()) {
        const field = [...at, 'spec', list, index];
        append(mistakes, mountsWithoutVolume(container, field, volumes));
        append(mistakes, probesWithoutPort(container, field));
        append(mistakes, unquotedValues(container, field));
      }
    }
  }
  return mistakes;
}

function namesIn(items: readonly unknown[]): string[] {
  return items.flatMap((item) => stringAt(item, ['name']) ?? []);
}

function mountsWithoutVolume(container: unknown, at: FieldPath, volumes: readonly string[]): Mistake[] {
  return listAt(container, ['volumeMounts']).flatMap((mount, index) => {
    const name = stringAt(mount, ['name']);
    if (name === undefined || volumes.includes(name)) return [];
    return {
      severity: 'error',
      code: 'graph/missing-volume',
      part: name,
      field: [...at, 'volumeMounts', index, 'name'],
      predicate: `mounts the volume "${name}", which its pods do not have`,
      next: didYouMean(name, volumes) ?? 'Add it under volumes, or remove the mount.',
    };
  });
}

/** The API server takes these, and the probe then never succeeds. */
function probesWithoutPort(container: unknown, at: FieldPath): Mistake[] {
  return PROBES.flatMap((probe) => {
    const field = [probe, valueAt(container, [probe, 'tcpSocket']) ? 'tcpSocket' : 'httpGet', 'port'];
    const name = stringAt(container, field);
    if (name === undefined || /^\d+$/.test(name)) return [];
    const ports = namesIn(listAt(container, ['ports']));
    if (ports.includes(name)) return [];
    return {
      severity: 'error',
      code: 'graph/missing-port',
      part: name,
      field: [...at, ...field],
      predicate: `probes the port "${name}", which that container does not have`,
      next: didYouMean(name, ports) ?? 'Give one of its ports that name, or probe by number.',
    };
  });
}

function unquotedValues(container: unknown, at: FieldPath): Mistake[] {
  return listAt(container, ['env']).flatMap((variable, index) => {
    return unquoted(valueAt(variable, ['value']), [...at, 'env', index, 'value']);
  });
}

function unquoted(value: unknown, field: FieldPath): Mistake[] {
  if (typeof value !== 'number' && typeof value !== 'boolean') return [];
  const predicate = `has ${describeType(value)} where Kubernetes takes only a string`;
  return [
    { severity: 'warning', code: 'graph/unquoted', field, predicate, next: 'Put the value in quotes.' },
  ];
}

/** The graph reads both forms of selector everywhere, so this one would seem to work. */
function structuredSelector({ object }: GraphNode): Mistake[] {
  const field = ['spec', 'selector', 'matchLabels'];
  if (!isMap(valueAt(object, field))) return [];
  const predicate = "has matchLabels, but a Service's selector is a plain map";
  const next = 'Put the labels directly under selector.';
  return [{ severity: 'error', code: 'graph/no-match', field, predicate, next }];
}
