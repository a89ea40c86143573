import { type Address, addressKey, holdsData } from '../ledger/address.js';
import { type App, ownerLabels } from '../ledger/app.js';
import { digestOf } from '../ledger/digest.js';
import type { Session } from '../ledger/session.js';
import { identityOf } from '../objects/identity.js';
import type { KubeObject, SourcedObject } from '../objects/object.js';
import { withAnnotatedPolicy } from '../objects/policy-annotations.js';
import type { Resource } from '../objects/resource.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import type { ResourcePolicy } from '../objects/resource-policy.js';
import { Scopes } from '../objects/scope.js';
import { isSecret } from '../objects/secrets.js';
import { checkDesired } from './desired-checks.js';
import { normalize } from './normalize.js';

/** An object of the sources, ready to send. */
export interface DesiredResource {
  readonly key: string;
  readonly address: Address;
  /** With its namespace and its owner's labels. */
  readonly object: KubeObject;
  readonly digest: string;
  readonly source: SourcedObject;
  readonly policy: ResourcePolicy;
}

/** As the server does, this cuts a prefix so that the name fits into a label. */
const MAX_PREFIX_LENGTH = 58;
const SUFFIX_LENGTH = 5;

/** Objects that name no namespace go into the app's. Each cluster says which kinds have none. */
export async function toDesiredResources(
  { app, clusters }: Session,
  resources: readonly Resource[],
): Promise<DesiredResource[]> {
  const scopesByCluster = new Map<string, Scopes>();
  const generatedKeys = new Set<string>();
  const desired: DesiredResource[] = [];
  for (const resource of resources) {
    const cluster = resource.cluster ?? HOME_CLUSTER;
    let scopes = scopesByCluster.get(cluster);
    if (!scopes) {
      const discovery = await (await clusters.get(cluster)).discover();
      scopes = discovery.scopes(new Scopes(resources.map(({ source }) => source.object)));
      scopesByCluster.set(cluster, scopes);
    }
    desired.push(toDesired(resource, app, scopes, generatedKeys));
  }
  checkDesired(desired);
  return desired;
}

function toDesired(
  resource: Resource,
  app: App,
  scopes: Scopes,
  generatedKeys: Set<string>,
): DesiredResource {
  const { source, cluster = HOME_CLUSTER } = resource;
  const policy = withAnnotatedPolicy(resource.policy ?? {}, source.object);
  const content = normalize(source.object);
  const address = { cluster, apiVersion: content.apiVersion, ...identityOf(content, scopes, app.namespace) };
  if (!content.metadata.name) address.name = generatedName(content, address, app, generatedKeys);
  const metadata = {
    ...content.metadata,
    name: address.name,
    namespace: address.namespace || undefined,
    labels: { ...content.metadata.labels, ...ownerLabels(app) },
  };
  const object = { ...content, metadata };
  return { key: addressKey(address), address, object, digest: digestOf(object), source, policy };
}

/**
 * A name for an object with `generateName`. The ledger lists an object before it exists, so the server cannot be left
 * to pick one. The name changes with the content, unless that would lose data or give away a hash of a Secret.
 */
function generatedName(object: KubeObject, address: Address, app: App, taken: Set<string>): string {
  const content = isSecret(object) || holdsData(address) ? undefined : object;
  for (let attempt = 0; ; attempt++) {
    const suffix = digestOf([app, content, attempt]).slice(0, SUFFIX_LENGTH);
    const name = `${address.name.slice(0, MAX_PREFIX_LENGTH)}${suffix}`;
    const key = addressKey({ ...address, name });
    if (taken.has(key)) continue;
    taken.add(key);
    return name;
  }
}
