import { posix } from 'node:path';
import { listAt, stringAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { identityOf, idOf, keyOf } from '../../objects/identity.js';
import { originOf, type SourcedObject } from '../../objects/object.js';
import { describeOrigin, type FieldPath } from '../../objects/origin.js';
import type { Scopes } from '../../objects/scope.js';

const POD_SPECS = [
  ['spec'],
  ['spec', 'template', 'spec'],
  ['spec', 'jobTemplate', 'spec', 'template', 'spec'],
];

/** Objects of one cluster that share an id. In KubeVela the later one silently overwrites the earlier. */
export function duplicateObjects(objects: readonly SourcedObject[], scopes: Scopes): Problem[] {
  const firsts = new Map<string, SourcedObject>();
  return objects.flatMap((sourced): Problem[] => {
    const identity = identityOf(sourced.object, scopes);
    const key = keyOf(identity);
    const first = firsts.get(key);
    if (!first) {
      firsts.set(key, sourced);
      return [];
    }
    const other = describeOrigin(first.origin);
    const isReplica = other === describeOrigin(sourced.origin);
    return [
      {
        severity: 'error',
        code: 'oam/duplicate-object',
        message: `${idOf(identity)} is rendered both here and by ${other}.`,
        at: sourced.origin,
        next: isReplica
          ? 'Give each copy its own name. A replicated type must put context.replicaKey in its names.'
          : 'Give one of them another name, or remove one.',
      },
    ];
  });
}

/** Mounts that share a path in one container, which the API server refuses. */
export function duplicateMounts(sourced: SourcedObject): Problem[] {
  const lists = POD_SPECS.flatMap((pod) => ['containers', 'initContainers'].map((list) => [...pod, list]));
  return lists.flatMap((list) =>
    listAt(sourced.object, list).flatMap((_, index) => duplicateMountsIn(sourced, [...list, index])),
  );
}

function duplicateMountsIn(sourced: SourcedObject, container: FieldPath): Problem[] {
  const { object } = sourced;
  const firsts = new Map<string, FieldPath>();
  const volumeOf = (mount: FieldPath): string | undefined => stringAt(object, [...mount, 'name']);
  return listAt(object, [...container, 'volumeMounts']).flatMap((_, index): Problem[] => {
    const mount = [...container, 'volumeMounts', index];
    const mountPath = stringAt(object, [...mount, 'mountPath']);
    if (mountPath === undefined) return [];
    const folder = posix.normalize(`${mountPath}/`);
    const first = firsts.get(folder);
    if (!first) {
      firsts.set(folder, mount);
      return [];
    }
    const other = describeOrigin(originOf(sourced, [...first, 'mountPath']));
    return [
      {
        severity: 'error',
        code: 'oam/duplicate-mount',
        message: `Volume "${volumeOf(mount)}" is mounted at ${mountPath}, and so is "${volumeOf(first)}" by ${other}.`,
        at: originOf(sourced, [...mount, 'mountPath']),
        next: 'Give one of them another mountPath.',
      },
    ];
  });
}
