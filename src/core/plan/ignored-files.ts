import { type Address, describeAddress } from '../ledger/address.js';
import type { App } from '../ledger/app.js';
import type { Problem } from '../objects/errors.js';
import { groupOf, type KubeObject } from '../objects/object.js';
import type { IgnoredSource } from '../sources/types.js';
import type { Release } from './release.js';
import type { Removal } from './types.js';

/**
 * Refuses a release that lacks one of the app's objects only because Git ignores its file. To keep the object would
 * not do: the revision would still lack it, so a rollback to that revision would delete it.
 */
export async function lostWithIgnoredFiles(
  removals: readonly Removal[],
  { renderIgnored }: Release,
  app: App,
): Promise<Problem[]> {
  // What the plan keeps may yet be pruned, once the workflow has run or the old Pods have gone.
  const leaving = removals.filter(({ live, action }) => live && (action === 'delete' || action === 'keep'));
  if (leaving.length === 0 || !renderIgnored) return [];
  const ignored = await renderIgnored();
  return leaving.flatMap(({ entry: { address } }) => {
    const source = ignored.find((each) => mayHave(each, address, app));
    return source ? [onlyInIgnoredFile(address, source)] : [];
  });
}

function mayHave({ objects, text }: IgnoredSource, address: Address, app: App): boolean {
  if (objects) return objects.some(({ object }) => isAt(object, address, app));
  return text?.includes(address.name) ?? false;
}

function isAt({ apiVersion, kind, metadata }: KubeObject, address: Address, app: App): boolean {
  if (kind !== address.kind || groupOf(apiVersion) !== address.group) return false;
  if (address.namespace && address.namespace !== (metadata.namespace || app.namespace)) return false;
  if (metadata.name) return metadata.name === address.name;
  return typeof metadata.generateName === 'string' && address.name.startsWith(metadata.generateName);
}

function onlyInIgnoredFile(address: Address, { name, objects }: IgnoredSource): Problem {
  const place = objects ? `is in ${name}` : `may be in ${name}`;
  return {
    severity: 'error',
    code: 'up/ignored-file',
    message: `${describeAddress(address)} would leave the app. It ${place}, which the scan left out because Git ignores it.`,
    at: { file: name },
    next: `To go on shipping it, add \`-f ${name}\`. To let it go, take it out of that file.`,
  };
}
