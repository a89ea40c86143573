import { isMap, listAt, stringAt, valueAt } from '../../objects/data.js';
import type { Labels } from '../labels.js';
import type { PodsRule } from '../table/rules.js';
import { allValues, nameList, type Place, rootOf, textsOf, type Value } from '../table/value.js';
import type { Pods } from './types.js';

/** The labels and ports of the pods that a template, and the controller behind it, make. */
export function podsOf(rule: PodsRule, template: unknown, root: Place): Pods {
  const written = rule.labels ? mergedLabels(rule.labels, root) : templateLabels(template);
  const added = nameList(rule.ports, root);
  const ports = rule.template || rule.ports ? portNames(template).concat(added) : undefined;
  return {
    labels: rule.addedLabels ? { ...textsOf(rule.addedLabels, root), ...written } : written,
    generated: rule.generatedLabels && textsOf(rule.generatedLabels, root),
    ports,
  };
}

function mergedLabels(sources: Value, root: Place): Labels {
  const maps = allValues(sources, root).map(({ value }) => value);
  return Object.fromEntries(maps.filter(isMap).flatMap(Object.entries));
}

export function templateLabels(template: unknown): Labels {
  const labels = valueAt(template, ['metadata', 'labels']);
  return isMap(labels) ? labels : {};
}

/** A pod's spec, with null for each volume that its controller replaces, so that the others keep their index. */
export function podSpecOf(rule: PodsRule, template: Place): Place {
  const { root } = template;
  const spec = valueAt(template.value, ['spec']);
  const at = [...template.at, 'spec'];
  if (!rule.replacedVolumes || !isMap(spec)) return { root, value: spec, at };
  const replaced = nameList(rule.replacedVolumes, rootOf(root));
  const volumes = listAt(spec, ['volumes']).map((volume) => {
    return replaced.includes(stringAt(volume, ['name']) ?? '') ? null : volume;
  });
  return { root, value: { ...spec, volumes }, at };
}

/** Of the init containers, only sidecars still run when the pod serves. */
function portNames(template: unknown): string[] {
  const sidecars = listAt(template, ['spec', 'initContainers']).filter((container) => {
    return stringAt(container, ['restartPolicy']) === 'Always';
  });
  const names: string[] = [];
  for (const container of [...listAt(template, ['spec', 'containers']), ...sidecars]) {
    for (const port of listAt(container, ['ports'])) {
      if (isMap(port) && typeof port.name === 'string') names.push(port.name);
    }
  }
  return names;
}

/** The indexes of the volumes that are mounted by `subPath`, which copies a file once and never updates it. */
export function subPathVolumes(podSpec: unknown): Set<unknown> {
  const names = new Set<unknown>();
  for (const container of listAt(podSpec, ['containers'])) {
    for (const mount of listAt(container, ['volumeMounts'])) {
      if (isMap(mount) && (mount.subPath || mount.subPathExpr)) names.add(mount.name);
    }
  }
  const volumes = listAt(podSpec, ['volumes']);
  return new Set(volumes.flatMap((volume, index) => (names.has(stringAt(volume, ['name'])) ? index : [])));
}
