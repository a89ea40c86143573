import { isPathSegment } from '../cluster/paths.js';
import { type DataMap, describeType, isMap } from '../objects/data.js';
import { type Problem, throwIfErrors } from '../objects/errors.js';
import { identityOf } from '../objects/identity.js';
import { type KubeObject, originOf, type SourcedObject } from '../objects/object.js';
import { describeOrigin } from '../objects/origin.js';
import { Scopes } from '../objects/scope.js';
import { isSecret } from '../objects/secrets.js';
import { type Address, addressKey, describeAddress, HOME_CLUSTER } from './address.js';
import { type App, ownerLabels } from './app.js';
import { digestOf } from './digest.js';
import type { Handling } from './handling.js';
import type { Session } from './session.js';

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

/** Refuses what could not be tracked in a ledger, or sent without harm. */
function checkTargets(targets: readonly Target[]): void {
  const problems: Problem[] = [];
  const seen = new Map<string, Target>();
  for (const target of targets) {
    const first = seen.get(target.key);
    if (first) problems.push(duplicate(first, target));
    else seen.set(target.key, target);
    if (!target.object.metadata.name) problems.push(unnamed(target));
    problems.push(...misnamed(target));
    if (isSecret(target.object)) problems.push(...secretValueProblems(target));
  }
  throwIfErrors(problems);
}

function duplicate(first: Target, second: Target): Problem {
  return {
    severity: 'error',
    code: 'up/duplicate',
    message: `${describeAddress(second.address)} is also defined at ${describeOrigin(first.source.origin)}.`,
    at: second.source.origin,
    next: 'Rename or remove one of them.',
  };
}

function unnamed({ address, source }: Target): Problem {
  return {
    severity: 'error',
    code: 'up/generated-name',
    message: `This ${address.kind} has only a generateName, so it could not be found again to update or prune.`,
    at: originOf(source, ['metadata', 'generateName']),
    next: 'Give it a metadata.name.',
  };
}

/** Such an object could not even be asked for, so the dry run would never get to name its place. */
function misnamed({ address, source }: Target): Problem[] {
  const fields = (['name', 'namespace'] as const).filter(
    (field) => address[field] && !isPathSegment(address[field]),
  );
  return fields.map((field) => ({
    severity: 'error',
    code: 'cluster/invalid-name',
    message: `"${address[field]}" cannot be the ${field} of an object.`,
    at: originOf(source, ['metadata', field]),
    next: 'Use one that is not "." or "..", and has no "/" or "%".',
  }));
}

/** The server would refuse these too, but its message would quote the value. */
function secretValueProblems({ source }: Target): Problem[] {
  return ['data', 'stringData'].flatMap((field) => {
    const values = source.object[field] ?? {};
    const wrong = (path: string[], value: unknown, expected: string, next: string): Problem => ({
      severity: 'error',
      code: 'up/secret-value',
      message: `${path.join('.')} must be ${expected}, but is ${describeType(value)}.`,
      at: originOf(source, path),
      next,
    });
    if (!isMap(values)) return [wrong([field], values, 'a map', 'Write each entry as `key: value`.')];
    return Object.entries(values)
      .filter(([, value]) => value !== null && typeof value !== 'string')
      .map(([key, value]) => wrong([field, key], value, 'a string', 'Put the value in quotes.'));
  });
}
