import { type Container, containersOf, namesIn } from '../../graph/containers.js';
import { kindKey } from '../../graph/ids.js';
import type { GraphNode } from '../../graph/types.js';
import { describeType, isMap, listAt, stringAt, valueAt } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';

/** Mounts, values and selectors that the API server refuses, and that `graph check` finds with no schema. */
export const malformedFields: Check = {
  name: 'references',
  codes: { 'graph/missing-volume': 'error', 'graph/unquoted': 'warning', 'graph/no-match': 'error' },
  predictsServer: true,
  prepare({ graph }) {
    return (node) => {
      const kind = kindKey(node);
      if (kind === 'Service') return structuredSelector(node);
      if (kind === 'ConfigMap') return unquotedData(node);
      return containersOf(graph, node).flatMap((container) => [
        ...mountsWithoutVolume(node, container),
        ...unquotedVariables(node, container),
      ]);
    };
  },
};

function mountsWithoutVolume(node: GraphNode, { value, at, podSpec }: Container): Report[] {
  const claims = listAt(node.object, ['spec', 'volumeClaimTemplates']).map((claim) =>
    valueAt(claim, ['metadata']),
  );
  const volumes = namesIn([...listAt(podSpec, ['volumes']), ...claims]);
  return listAt(value, ['volumeMounts']).flatMap((mount, index) => {
    const name = stringAt(mount, ['name']);
    if (name === undefined || volumes.includes(name)) return [];
    return {
      code: 'graph/missing-volume',
      part: name,
      field: [...at, 'volumeMounts', index, 'name'],
      message: `${describeObject(node)} mounts the volume "${name}", which its pods do not have.`,
      next: didYouMean(name, volumes) ?? 'Add it under volumes, or remove the mount.',
    };
  });
}

function unquotedVariables(node: GraphNode, { value, at }: Container): Report[] {
  return listAt(value, ['env']).flatMap((variable, index) => {
    return unquoted(node, valueAt(variable, ['value']), [...at, 'env', index, 'value']);
  });
}

function unquotedData(node: GraphNode): Report[] {
  const { data } = node.object;
  if (!isMap(data)) return [];
  return Object.entries(data).flatMap(([key, value]) => unquoted(node, value, ['data', key]));
}

function unquoted(node: GraphNode, value: unknown, field: FieldPath): Report[] {
  if (!['number', 'bigint', 'boolean'].includes(typeof value)) return [];
  const message = `${describeObject(node)} has ${describeType(value)} where Kubernetes takes only a string.`;
  return [{ code: 'graph/unquoted', field, message, next: 'Put the value in quotes.' }];
}

/** The graph reads both forms of selector everywhere, so this one would seem to work. */
function structuredSelector(node: GraphNode): Report[] {
  const field = ['spec', 'selector', 'matchLabels'];
  if (!isMap(valueAt(node.object, field))) return [];
  const message = `${describeObject(node)} has matchLabels, but a Service's selector is a plain map.`;
  return [{ code: 'graph/no-match', field, message, next: 'Put the labels directly under selector.' }];
}
