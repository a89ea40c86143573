import type { ApiResource } from '../../cluster/discovery.js';
import type { ClusterReader } from '../../cluster/types.js';
import type { Field } from '../../oam/application/field.js';
import type { LoadRequest } from '../../oam/render/loaded-objects.js';
import { uniqueBy } from '../../objects/collections.js';
import { isMap } from '../../objects/data.js';
import { download } from '../../objects/download.js';
import { UserError } from '../../objects/errors.js';
import { readManifests } from '../../objects/manifests.js';
import { groupOf, type KubeObject } from '../../objects/object.js';
import { NotAvailable } from '../unseen.js';
import type { Loader } from './loader.js';

/** What servers and tools note on an object about its own past. */
const HISTORY_ANNOTATIONS = [
  'kubectl.kubernetes.io/last-applied-configuration',
  'deployment.kubernetes.io/revision',
];

/** The objects of a `ref-objects` component: copies of those in a cluster, and those at its URLs. */
export async function loadReferredObjects(
  properties: Field,
  { placement: { component } }: LoadRequest,
  loader: Loader,
): Promise<KubeObject[]> {
  const lists = await Promise.all([
    ...properties
      .get('objects')
      .items()
      .map((selector) => selected(selector, component.name, loader)),
    ...properties
      .get('urls')
      .items()
      .map((url) => downloaded(url, loader)),
  ]);
  const objects = uniqueBy(lists.flat(), ({ apiVersion, kind, metadata }) =>
    JSON.stringify([groupOf(apiVersion), kind, metadata.namespace, metadata.name]),
  );
  if (objects.length > 0) return objects;
  throw invalid(properties, 'These properties select no object.', 'Check the labels and the namespace.');
}

async function selected(selector: Field, componentName: string, loader: Loader): Promise<KubeObject[]> {
  const labels = selector.get('labelSelector');
  const name = selector.get('name').text();
  if (name && labels.isPresent) throw invalid(selector, 'It has a name and a labelSelector.', 'Remove one.');
  const written = selector.get('resource').text() ?? selector.get('kind').text();
  if (!written)
    throw invalid(selector, 'It does not say which kind to copy.', 'Add resource, such as secret.');

  const cluster = await loader.cluster(`The ${written} that it copies`, selector.get('cluster').text());
  const type = await resourceOf(selector, written, cluster);
  const namespace = type.namespaced
    ? selector.get('namespace').text() || loader.app().application.namespace
    : '';
  if (labels.isPresent) {
    const pairs = Object.entries(labels.textMap()).map(([key, value]) => `${key}=${value}`);
    return (await cluster.list(type, { namespace, labelSelector: pairs.join(',') })).items.map(copyOf);
  }
  const ref = { apiVersion: type.apiVersion, kind: type.kind, namespace, name: name || componentName };
  const isOfType = ({ apiVersion, kind }: KubeObject): boolean =>
    kind === type.kind && groupOf(apiVersion) === type.group;
  const isLocal = cluster === loader.context.target;
  const object = (isLocal && loader.findInSources(isOfType, namespace, ref.name)) || (await cluster.get(ref));
  if (object) return [copyOf(object)];
  const message = `Cluster "${cluster.context}" has no ${namespace}/${type.kind}/${ref.name} to copy.`;
  throw invalid(selector, message, 'Check its name and namespace, or add it to the sources.');
}

/** With no group, a kind of the core group comes first, as it does for kubectl. */
async function resourceOf(selector: Field, written: string, cluster: ClusterReader): Promise<ApiResource> {
  const apiVersion = selector.get('apiVersion').text();
  const group = apiVersion === undefined ? selector.get('group').text() : groupOf(apiVersion);
  const name = written.toLowerCase();
  const matches = (await cluster.discover()).resources.filter((resource) => {
    return (
      (resource.plural === name || resource.kind.toLowerCase() === name) &&
      (!group || resource.group === group)
    );
  });
  const found = matches.find((resource) => resource.group === '') ?? matches[0];
  if (found) return found;
  const message = `Cluster "${cluster.context}" has no resource "${written}"${group ? ` in ${group}` : ''}.`;
  throw invalid(selector, message, 'See its resources with `kubectl api-resources`.');
}

/** The object without what belongs to the original alone. */
function copyOf({ status: _, metadata, ...body }: KubeObject): KubeObject {
  const { name, namespace, labels, annotations = {} } = metadata;
  const kept = Object.entries(annotations).filter(([key]) => !HISTORY_ANNOTATIONS.includes(key));
  const copy = { ...body, metadata: { name, namespace, labels, annotations: Object.fromEntries(kept) } };
  const { kind, spec } = body;
  if (kind !== 'Service' || !isMap(spec) || spec.clusterIP === 'None') return copy;
  return { ...copy, spec: { ...spec, clusterIP: undefined, clusterIPs: undefined } };
}

async function downloaded(field: Field, { context }: Loader): Promise<KubeObject[]> {
  const url = field.requiredText();
  if (context.offline) {
    throw new NotAvailable('Its manifests are at a URL, and --offline forbids fetching them.', {
      code: 'source/offline',
      at: field.locate(),
      next: 'Run it without --offline.',
    });
  }
  const { text } = await download(url, {
    codes: { badUrl: 'oam/invalid', unreachable: 'source/unreachable' },
  });
  return readManifests(text, url).map(({ object }) => object);
}

function invalid(field: Field, message: string, next: string): UserError {
  return new UserError(message, { code: 'oam/ref-objects', at: field.locate(), next });
}
