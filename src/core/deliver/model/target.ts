import { type DataMap, isMap } from '../../objects/data.js';
import { identityOf } from '../../objects/identity.js';
import type { KubeObject, SourcedObject } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import { isSecret } from '../../objects/secrets.js';
import { digestOf } from '../util/digest.js';
import { type Address, addressKey, HOME_CLUSTER } from './address.js';
import { type App, ownerLabels } from './app.js';
import type { Handling } from './handling.js';
import type { Session } from './session.js';
import { checkTargets } from './target-checks.js';

/** An object that a source wants in a cluster. */
export interface Wanted {
  readonly source: SourcedObject;
  /** Default: the home cluster. */
  readonly cluster?: string;
  readonly handling?: Handling;
}

/** A wanted object, ready to send. */
export interface Target {
  readonly key: string;
  readonly address: Address;
  /** With its namespace and its owner's labels. */
  readonly object: KubeObject;
  readonly digest: string;
  readonly source: SourcedObject;
  readonly handling: Handling;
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
export async function toTargets({ app, clusters }: Session, wanted: readonly Wanted[]): Promise<Target[]> {
  const scopesByCluster = new Map<string, Scopes>();
  const targets: Target[] = [];
  for (const one of wanted) {
    const cluster = one.cluster ?? HOME_CLUSTER;
    let scopes = scopesByCluster.get(cluster);
    if (!scopes) {
      const discovery = await (await clusters.get(cluster)).discover();
      scopes = discovery.scopes(new Scopes(wanted.map(({ source }) => source.object)));
      scopesByCluster.set(cluster, scopes);
    }
    targets.push(toTarget(one, app, scopes));
  }
  checkTargets(targets);
  return targets;
}

function toTarget(wanted: Wanted, app: App, scopes: Scopes): Target {
  const { source, cluster = HOME_CLUSTER, handling = {} } = wanted;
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
  return { key: addressKey(address), address, object, digest: digestOf(object), source, handling };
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
