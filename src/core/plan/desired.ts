import { type Address, addressKey } from '../ledger/address.js';
import { type App, ownerLabels } from '../ledger/app.js';
import { digestOf } from '../ledger/digest.js';
import type { Session } from '../ledger/session.js';
import { type DataMap, isMap } from '../objects/data.js';
import { identityOf } from '../objects/identity.js';
import type { KubeObject, SourcedObject } from '../objects/object.js';
import { withAnnotatedPolicy } from '../objects/policy-annotations.js';
import type { Resource } from '../objects/resource.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import type { ResourcePolicy } from '../objects/resource-policy.js';
import { Scopes } from '../objects/scope.js';
import { isSecret } from '../objects/secrets.js';
import { checkDesired } from './desired-checks.js';

/** A wanted object, ready to send. */
export interface DesiredResource {
  readonly key: string;
  readonly address: Address;
  /** With its namespace and its owner's labels. */
  readonly object: KubeObject;
  readonly digest: string;
  readonly source: SourcedObject;
  readonly policy: ResourcePolicy;
}

/** The server sets these. They are in files that were saved from a cluster, where they would act as preconditions. */
const SERVER_METADATA = new Set([
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
]);

/** Objects that name no namespace go into the app's. Each cluster says which kinds have none. */
export async function toDesiredResources(
  { app, clusters }: Session,
  wanted: readonly Resource[],
): Promise<DesiredResource[]> {
  const scopesByCluster = new Map<string, Scopes>();
  const resources: DesiredResource[] = [];
  for (const one of wanted) {
    const cluster = one.cluster ?? HOME_CLUSTER;
    let scopes = scopesByCluster.get(cluster);
    if (!scopes) {
      const discovery = await (await clusters.get(cluster)).discover();
      scopes = discovery.scopes(new Scopes(wanted.map(({ source }) => source.object)));
      scopesByCluster.set(cluster, scopes);
    }
    resources.push(toDesired(one, app, scopes));
  }
  checkDesired(resources);
  return resources;
}

function toDesired(wanted: Resource, app: App, scopes: Scopes): DesiredResource {
  const { source, cluster = HOME_CLUSTER } = wanted;
  const policy = withAnnotatedPolicy(wanted.policy ?? {}, source.object);
  const { apiVersion } = source.object;
  const address = { cluster, apiVersion, ...identityOf(source.object, scopes, app.namespace) };
  const { status: _status, ...content } = source.object;
  const written = Object.entries(content.metadata).filter(([field]) => !SERVER_METADATA.has(field));
  const metadata = {
    ...Object.fromEntries(written),
    namespace: address.namespace || undefined,
    labels: { ...content.metadata.labels, ...ownerLabels(app) },
  };
  const object = withEncodedSecretData({ ...content, metadata });
  return { key: addressKey(address), address, object, digest: digestOf(object), source, policy };
}

/** Server-side apply does not track `stringData`: a key that left it would stay, and drift would not show. */
function withEncodedSecretData(object: KubeObject): KubeObject {
  if (!isSecret(object) || !isMap(object.stringData)) return object;
  const { stringData, ...rest } = object;
  const encoded = Object.entries(stringData as DataMap).map(([key, text]) => {
    return [key, Buffer.from(String(text ?? '')).toString('base64')];
  });
  return { ...rest, data: { ...(isMap(rest.data) ? rest.data : {}), ...Object.fromEntries(encoded) } };
}
