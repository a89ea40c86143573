import { describeLabels, type SelectClusters } from '../oam/policies/placements.js';
import { type DataMap, getOwn, isMap, listAt, stringAt, valueAt } from '../objects/data.js';
import { HOME_CLUSTER } from '../objects/resource.js';

/** The extension of a kubeconfig context that holds its labels. */
const LABELS_EXTENSION = 'keelson.dev/labels';

/** The clusters that an Application can name: `local`, and the contexts of the kubeconfig. */
export interface KnownClusters {
  /** Absent for a command that reads no kubeconfig, which accepts any name. */
  readonly names?: readonly string[];
  readonly select: SelectClusters;
  /** The name that the ledger knows a cluster by. */
  resolve(name: string): string;
}

/** With no kubeconfig to read, a label selector stands for the clusters that it would match. */
export const ANY_CLUSTERS: KnownClusters = {
  select: (labels) => [describeLabels(labels)],
  resolve: (name) => name,
};

/** `context` is the one that the command is pointed at. */
export async function readClusters(home: { kubeconfig?: string; context: string }): Promise<KnownClusters> {
  const { readContexts } = await import('../cluster/kubeconfig.js');
  const contexts = await readContexts(home.kubeconfig);
  // A context with no labels is never selected, so that an empty selector cannot reach every cluster that the user has.
  const labelled = [...contexts].flatMap(([name, { fields }]) => {
    const labels = labelsIn(fields);
    return labels ? [{ name, labels }] : [];
  });
  return {
    names: [HOME_CLUSTER, ...contexts.keys()],
    select: (selector) => labelled.filter(({ labels }) => hasAll(labels, selector)).map(({ name }) => name),
    resolve: (name) => (name === home.context ? HOME_CLUSTER : name),
  };
}

function labelsIn(context: DataMap): DataMap | undefined {
  const entry = listAt(context, ['extensions']).find((item) => stringAt(item, ['name']) === LABELS_EXTENSION);
  const labels = valueAt(entry, ['extension']);
  return isMap(labels) ? labels : undefined;
}

function hasAll(labels: DataMap, selector: Readonly<Record<string, string>>): boolean {
  return Object.entries(selector).every(([key, value]) => getOwn(labels, key)?.toString() === value);
}
