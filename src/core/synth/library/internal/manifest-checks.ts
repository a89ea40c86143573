import { isMap, stringAt } from '../../../objects/data.js';
import { identityOf, idOf, keyOf } from '../../../objects/identity.js';
import type { KubeObject } from '../../../objects/object.js';
import { describePath, type FieldPath } from '../../../objects/origin.js';
import { Scopes } from '../../../objects/scope.js';
import { warn } from './diagnostics.js';
import type { Rendered } from './render.js';

/** Written without quotes or escapes, these reach the cluster as a number or break kubectl's parser. */
const MISREAD_BY_KUBECTL = /^[-+]?0([oO][0-7_]+|X[\da-fA-F_]+|B[01_]+)$|[\u2028\u2029]/;

type Named = Rendered & { manifest: KubeObject };

function isNamed(object: Rendered): object is Named {
  const { manifest } = object;
  return stringAt(manifest, ['metadata', 'name']) !== undefined && typeof manifest?.apiVersion === 'string';
}

/**
 * This only warns, since the output must stay identical to cdk8s's. It searches `text` first, which avoids most
 * walks.
 */
export function warnOfMisreadStrings(objects: readonly Rendered[], text: string): void {
  if (!/ [-+]?0[oOXB]|[\u2028\u2029]/.test(text)) return;
  for (const { manifest, construct } of objects) {
    const path = misreadPath(manifest);
    if (!path) continue;
    warn(construct, {
      code: 'synth/misread-string',
      message: `kubectl will not read the string at ${describePath(path)} as it is written in the YAML file.`,
      next: 'Apply the app with `keelson up`, or from `keelson synth --stdout`, which both keep the string.',
    });
  }
}

export function warnOfDuplicates(all: readonly Rendered[]): void {
  const objects = all.filter(isNamed);
  const scopes = new Scopes(objects.map(({ manifest }) => manifest));
  const paths = new Map<string, string>();
  for (const { manifest, construct } of objects) {
    const identity = identityOf(manifest, scopes);
    const key = keyOf(identity);
    const earlier = paths.get(key);
    paths.set(key, construct.node.path);
    if (earlier === undefined) continue;
    warn(construct, {
      code: 'synth/duplicate',
      message: `'${earlier}' and '${construct.node.path}' are both ${idOf(identity)}, so one would replace the other.`,
      next: 'Give one of them another metadata.name.',
    });
  }
}

function misreadPath(value: unknown): FieldPath | undefined {
  if (typeof value === 'string') return MISREAD_BY_KUBECTL.test(value) ? [] : undefined;
  if (!isMap(value) && !Array.isArray(value)) return undefined;
  for (const [key, item] of Object.entries(value)) {
    const rest = misreadPath(item);
    if (rest) return [Array.isArray(value) ? Number(key) : key, ...rest];
  }
  return undefined;
}

export function stripClusterNamespaces(objects: readonly Rendered[]): void {
  const manifests = objects.filter(isNamed).map(({ manifest }) => manifest);
  const scopes = new Scopes(manifests);
  for (const manifest of manifests) {
    if (scopes.namespaceOf(manifest) === '') delete manifest.metadata.namespace;
  }
}
