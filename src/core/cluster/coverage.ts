import type { Problem } from '../objects/errors.js';
import { groupOf } from '../objects/object.js';
import { shortList } from '../objects/wording.js';
import type { Discovery } from './discovery.js';
import type { ListedKind, ListKindsOptions, Snapshot } from './list-kinds.js';

const KINDS_NAMED = 5;

/** Which parts of a cluster were read. */
export class Coverage {
  readonly #discovery: Discovery;
  readonly #namespacesRead = new Map<string, Set<string>>();

  constructor({ discovery, listed }: Snapshot) {
    this.#discovery = discovery;
    for (const { resource, lists } of listed) {
      const namespaces = new Set(lists.map(({ namespace }) => namespace));
      this.#namespacesRead.set(`${resource.group}/${resource.kind}`, namespaces);
    }
  }

  /** True when an object of this kind and namespace that was not seen does not exist. */
  covers(group: string, kind: string, namespace: string): boolean {
    const resource = this.#discovery.preferred(group, kind);
    if (!resource) return !this.#discovery.unavailable.some((apiVersion) => groupOf(apiVersion) === group);
    const namespaces = this.#namespacesRead.get(`${group}/${kind}`);
    return namespaces !== undefined && (namespaces.has('') || namespaces.has(namespace));
  }
}

/** One warning for all that was asked for and could not be read, or none. */
export function describeGaps(
  context: string,
  { discovery, listed }: Snapshot,
  { kinds }: ListKindsOptions,
): Problem[] {
  const denied = listed.filter(({ gap }) => gap === 'forbidden');
  const forbidden = denied.filter(({ lists }) => lists.length === 0);
  const confined = denied.filter(({ lists }) => lists.length > 0);
  const namespaces = new Set(confined.flatMap(({ lists }) => lists.map(({ namespace }) => namespace)));
  const isRequested = (apiVersion: string): boolean =>
    !kinds || kinds.some(({ group }) => group === groupOf(apiVersion));
  const unavailable = new Set([
    ...discovery.unavailable.filter(isRequested),
    ...listed.filter(({ gap }) => gap === 'unavailable').map(({ resource }) => resource.apiVersion),
  ]);
  const gaps = [
    forbidden.length > 0 && `you may not list ${nameKinds(forbidden)}`,
    confined.length > 0 && `you may list ${nameKinds(confined)} only in ${[...namespaces].join(', ')}`,
    unavailable.size > 0 && `there is no answer from ${[...unavailable].join(', ')}`,
  ].filter(Boolean);
  if (gaps.length === 0) return [];
  return [
    {
      severity: 'warning',
      code: 'cluster/partial',
      message: `Only part of cluster "${context}" was read: ${gaps.join('; ')}. References into the rest count as unknown.`,
    },
  ];
}

function nameKinds(listed: readonly ListedKind[]): string {
  const kinds = listed.map(({ resource }) => resource.kind);
  return shortList(kinds, KINDS_NAMED);
}
