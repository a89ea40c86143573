import { posix } from 'node:path';
import { usersOf } from '../graph/analyses/users.js';
import { Graph } from '../graph/store/graph.js';
import type { Entry } from '../ledger/format.js';
import { groupBy, uniqueBy } from '../objects/collections.js';
import { type DataMap, getOwn, listAt, stringAt, valueAt } from '../objects/data.js';
import type { Identity } from '../objects/identity.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import { shortList } from '../objects/wording.js';
import type { DesiredResource } from './desired.js';
import type { Operation } from './types.js';

/** Counts a workload's restarts. Unlike a hash of the configuration, a count says nothing about a Secret. */
export const RESTART_COUNT = ['spec', 'template', 'metadata', 'annotations', 'keelson.dev/restarts'];

const NAMES_SHOWN = 3;

export interface Restart {
  /** The value that the Pod template's count is to have. */
  readonly count: number;
  readonly note: string;
}

/** A workload that reads a key which the plan changes. */
interface Reading {
  readonly config: DesiredResource;
  readonly workload: DesiredResource;
  readonly needsRestart: boolean;
}

export function isConfiguration({ group, kind }: Identity): boolean {
  return group === '' && (kind === 'ConfigMap' || kind === 'Secret');
}

export function restartCountOf(workload: KubeObject | undefined): number {
  return Number(stringAt(workload, RESTART_COUNT)) || 0;
}

/** The keys of a ConfigMap or Secret that an operation adds, changes or removes. */
export function changedKeys({ action, desired, live, result, isGuest }: Operation): string[] {
  if (action === 'unchanged' || isGuest || !isConfiguration(desired.address)) return [];
  const entriesOf = (object?: KubeObject): DataMap => ({
    ...(object?.data as DataMap),
    ...(object?.binaryData as DataMap),
  });
  const [before, after] = [entriesOf(live), entriesOf(result ?? desired.object)];
  return Object.keys({ ...before, ...after }).filter((key) => getOwn(before, key) !== getOwn(after, key));
}

/** Knows which of the app's workloads must restart for its changed ConfigMaps and Secrets to take effect. */
export class Restarts {
  readonly #byWorkload: Map<string, Reading[]>;
  readonly #byConfig: Map<string, Reading[]>;
  readonly #live: ReadonlyMap<string, KubeObject>;
  readonly #entries: ReadonlyMap<string, Entry>;

  constructor(
    configOperations: readonly Operation[],
    resources: readonly DesiredResource[],
    live: ReadonlyMap<string, KubeObject>,
    entries: ReadonlyMap<string, Entry>,
  ) {
    const running = resources.filter((desired) => live.has(desired.key) && canRestart(desired));
    const readings = findReadings(configOperations, running);
    this.#byWorkload = groupBy(readings, ({ workload }) => workload.key);
    this.#byConfig = groupBy(readings, ({ config }) => config.key);
    this.#live = live;
    this.#entries = entries;
  }

  of(workload: DesiredResource): Restart | undefined {
    if (!canRestart(workload)) return undefined;
    const count = this.#nextCount(workload);
    const readings = this.#byWorkload.get(workload.key) ?? [];
    const changed = readings.filter(({ needsRestart }) => needsRestart).map(({ config }) => config);
    if (changed.length > 0) return { count, note: `restarts to read ${namesOf(changed)}` };
    const isOwed = (this.#entries.get(workload.key)?.pendingRestart ?? 0) >= count;
    return isOwed ? { count, note: 'restarts to read what an unfinished run changed' } : undefined;
  }

  /** Adds to the operation on a ConfigMap or Secret what it means for the workloads that read it. */
  withReaders(operation: Operation): Operation {
    const readings = this.#byConfig.get(operation.desired.key);
    if (!readings) return operation;
    const restartedReaders = readings
      .filter(({ needsRestart }) => needsRestart)
      .map(({ workload }) => ({ key: workload.key, count: this.#nextCount(workload) }));
    const mounting = readings.filter(({ needsRestart }) => !needsRestart).map(({ workload }) => workload);
    const aboutFiles = mounting.length > 0 && `its files will update in ${namesOf(mounting)}`;
    const note = [operation.note, aboutFiles].filter(Boolean).join('; ') || undefined;
    return { ...operation, restartedReaders, note };
  }

  #nextCount({ key }: DesiredResource): number {
    return restartCountOf(this.#live.get(key)) + 1;
  }
}

/** With the strategy `OnDelete`, a changed template replaces no Pod. */
function canRestart({ address, object, policy }: DesiredResource): boolean {
  const rollsOut =
    address.group === 'apps' &&
    ['Deployment', 'StatefulSet', 'DaemonSet'].includes(address.kind) &&
    stringAt(object, ['spec', 'updateStrategy', 'type']) !== 'OnDelete';
  return rollsOut && policy.restart !== 'never';
}

function findReadings(configOperations: readonly Operation[], workloads: DesiredResource[]): Reading[] {
  const changes = configOperations
    .map((operation) => ({ config: operation.desired, keys: changedKeys(operation) }))
    .filter(({ keys }) => keys.length > 0);
  return [...groupBy(changes, ({ config }) => config.address.cluster)].flatMap(([cluster, inCluster]) => {
    const graph = new Graph();
    const nearby = workloads.filter(({ address }) => address.cluster === cluster);
    const byNode = new Map(
      nearby.map((each) => [graph.upsert({ object: each.object, origin: {} }).id, each]),
    );
    return inCluster.flatMap(({ config, keys }) => {
      const readings = usersOf(graph, graph.addressOf(config.object), keys).flatMap(
        ({ referrer, use, field }) => {
          const workload = byNode.get(referrer.id);
          if (!workload || !use || use === 'pull') return [];
          const isReadOnce = use === 'env' || isMountedBySubPath(workload.object, field, keys);
          return [{ config, workload, needsRestart: isReadOnce || workload.policy.restart === 'always' }];
        },
      );
      const restartsFirst = readings.sort((a, b) => Number(b.needsRestart) - Number(a.needsRestart));
      return uniqueBy(restartsFirst, ({ workload }) => workload);
    });
  });
}

/** Whether a container mounts the file of one of these keys by `subPath`. `field` is where a volume names its source. */
export function isMountedBySubPath(workload: KubeObject, field: FieldPath, keys: readonly string[]): boolean {
  const volumes = field.indexOf('volumes');
  const podSpec = valueAt(workload, field.slice(0, volumes));
  const volumeName = stringAt(workload, [...field.slice(0, volumes + 2), 'name']);
  const items = listAt(workload, [...field.slice(0, -1), 'items']);
  const chosen = items.filter((item) => keys.includes(stringAt(item, ['key']) ?? ''));
  const files = items.length > 0 ? chosen.map((item) => stringAt(item, ['path'])) : keys;
  const containers = [...listAt(podSpec, ['initContainers']), ...listAt(podSpec, ['containers'])];
  return containers
    .flatMap((container) => listAt(container, ['volumeMounts']))
    .filter((mount) => stringAt(mount, ['name']) === volumeName)
    .some((mount) => {
      if (stringAt(mount, ['subPathExpr'])) return true;
      const subPath = stringAt(mount, ['subPath']);
      return subPath && files.some((file) => `${file}/`.startsWith(posix.join(subPath, '/')));
    });
}

function namesOf(resources: readonly DesiredResource[]): string {
  const names = resources.map(({ address }) => `${address.kind}/${address.name}`);
  return shortList(names, NAMES_SHOWN);
}
