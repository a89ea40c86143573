import { isDeepStrictEqual } from 'node:util';
import { describeAddress, isCrd } from '../ledger/address.js';
import { isMap } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import { parseKubePath } from '../objects/field-path.js';
import type { KubeObject } from '../objects/object.js';
import { describePath, type FieldPath } from '../objects/origin.js';
import type { DesiredResource } from './desired.js';

/** The server refuses a change to these kinds' `spec` as a whole, though it would accept one to these fields. */
const MUTABLE_SPEC_FIELDS: ReadonlyMap<string, readonly string[]> = new Map([
  ['PersistentVolumeClaim', ['resources', 'volumeAttributesClassName']],
  [
    'StatefulSet',
    [
      'minReadySeconds',
      'ordinals',
      'persistentVolumeClaimRetentionPolicy',
      'replicas',
      'revisionHistoryLimit',
      'template',
      'updateStrategy',
    ],
  ],
]);

/** The fields that a rollback must leave as they are, given those that the server refuses to take back. */
export function irreversiblePaths(
  { address, object }: DesiredResource,
  live: KubeObject,
  refused: readonly string[],
): FieldPath[] {
  const paths = refused.map(parseKubePath).flatMap((path): FieldPath[] => {
    // A version in which objects have been stored cannot leave its definition.
    if (isCrd(address) && path[1] === 'storedVersions') return [['spec', 'versions']];
    const mutable = MUTABLE_SPEC_FIELDS.get(address.kind);
    const [before, after] = [live.spec, object.spec];
    if (!isDeepStrictEqual(path, ['spec']) || !mutable || !isMap(before) || !isMap(after)) return [path];
    const fields = Object.keys({ ...before, ...after }).filter((field) => !mutable.includes(field));
    return fields.map((field) => ['spec', field]);
  });
  // An index may stand for different items in the two objects.
  return paths.filter((path) => path.length > 0 && path.every((step) => typeof step === 'string'));
}

export function notUndone({ address }: DesiredResource, paths: readonly string[], next?: string): Problem {
  return {
    severity: 'warning',
    code: 'rollback/not-undone',
    message: `Kubernetes cannot undo the change to ${paths.join(', ')} of ${describeAddress(address)}, so that part stays as it is.`,
    next,
  };
}

/** The kept paths under which the rollback would have changed something. */
export function changedAmong(paths: readonly FieldPath[], changed: readonly { path: string }[]): string[] {
  const all = paths.map(describePath);
  const asked = all.filter((kept) => changed.some(({ path }) => path.startsWith(kept)));
  return asked.length > 0 ? asked : all;
}
