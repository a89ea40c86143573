import { isMap, listAt, stringAt, valueAt } from '../../objects/data.js';
import type { PodsRule } from '../table/rules.js';
import { allValues, namesOf, type Place, textsOf } from '../table/value.js';
import type { Pods } from './types.js';

/** The labels and ports of the pods that a template, and the controller behind it, make. */
export function podsOf(rule: PodsRule, template: unknown, root: Place): Pods {
  const own = rule.labels
    ? allValues(rule.labels, root)[0]?.value
    : valueAt(template, ['metadata', 'labels']);
  const written = isMap(own) ? own : {};
  const ports = [...portNames(template), ...namesOf(rule.ports, root).map(({ value }) => value)];
  return {
    labels: rule.addedLabels ? { ...textsOf(rule.addedLabels, root), ...written } : written,
    generated: rule.generatedLabels && textsOf(rule.generatedLabels, root),
    ports,
  };
}

/** A pod's spec without the volumes that its controller puts its own in place of. The others keep their index. */
export function podSpecOf(rule: PodsRule, template: Place): Place {
  const { root } = template;
  const spec = valueAt(template.value, ['spec']);
  const at = [...template.at, 'spec'];
  if (!rule.replacedVolumes || !isMap(spec)) return { root, value: spec, at };
  const replaced = namesOf(rule.replacedVolumes, { root, value: root, at: [] }).map(({ value }) => value);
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

/** Whether a volume is mounted by `subPath`, which copies the file once and never updates it. */
export function isMountedBySubPath(podSpec: unknown, volumeIndex: string | number): boolean {
  const name = stringAt(podSpec, ['volumes', volumeIndex, 'name']);
  return listAt(podSpec, ['containers']).some((container) => {
    return listAt(container, ['volumeMounts']).some((mount) => {
      return isMap(mount) && mount.name === name && Boolean(mount.subPath || mount.subPathExpr);
    });
  });
}
