import { posix } from 'node:path';
import { listAt, stringAt, valueAt } from '../../../objects/data.js';
import type { KubeObject, SourcedObject } from '../../../objects/object.js';
import { isPlaceholder } from '../../placeholders.js';
import type { GitPath } from '../repository.js';
import type { Reference, Scope } from '../types.js';

/** `flux bootstrap` gives this name to the source of the repository that it was run on. */
export const BOOTSTRAP_NAME = 'flux-system';

const COPY_FROM = /^@([^/]+)\/([^*]*)\*\*$/;

/** A reference such as a `sourceRef`, which is in the namespace of its referrer unless it says otherwise. */
export function referenceIn(value: unknown, referrer: KubeObject): Reference {
  const [kind = '', name = '', namespace] = ['kind', 'name', 'namespace'].map((field) =>
    stringAt(value, [field]),
  );
  return { kind, name, namespace: namespace ?? referrer.metadata.namespace };
}

/** Where a path of a Flux source lies in Git. */
export function gitPathOf(reference: Reference, path: string, scope: Scope): GitPath {
  if (reference.kind === 'ExternalArtifact')
    return pathBehindArtifact(reference, path, scope) ?? { path, isArtifact: true };
  const isBootstrap = reference.name === BOOTSTRAP_NAME;
  if (reference.kind !== 'GitRepository') return { path, isBootstrap, isArtifact: true };
  const repository = scope.find(reference)?.object;
  const ref = (field: string): string | undefined => stringAt(repository, ['spec', 'ref', field]);
  // Flux alone can pick a tag by a version range.
  const url = ref('semver') && !ref('commit') ? undefined : stringAt(repository, ['spec', 'url']);
  return { url, ref: ref('commit') ?? ref('name') ?? ref('tag') ?? ref('branch'), path, isBootstrap };
}

/** An ArtifactGenerator makes an artifact from folders of other sources. */
function pathBehindArtifact({ name, namespace }: Reference, path: string, scope: Scope): GitPath | undefined {
  const generators = scope
    .all('ArtifactGenerator')
    .filter(({ object }) => object.metadata.namespace === namespace);
  for (const { object } of generators) {
    const artifact = listAt(object, ['spec', 'artifacts']).find((each) => stringAt(each, ['name']) === name);
    for (const copy of listAt(artifact, ['copy']).toReversed()) {
      const [, alias, from = ''] = COPY_FROM.exec(stringAt(copy, ['from']) ?? '') ?? [];
      const below = posix.relative(
        posix.join('/', stringAt(copy, ['to'])?.replace('@artifact', '') ?? ''),
        posix.join('/', path),
      );
      const source = listAt(object, ['spec', 'sources']).find((each) => stringAt(each, ['alias']) === alias);
      if (!source || below.startsWith('..') || stringAt(source, ['kind']) === 'ExternalArtifact') continue;
      return gitPathOf(referenceIn(source, object), posix.join(from, below), scope);
    }
  }
  return undefined;
}

/** The entries of a ConfigMap or Secret, as text. */
export function dataOf({ object }: SourcedObject): Map<string, { text: string; field: string }> {
  const entries = ['data', 'stringData'].flatMap((field) =>
    Object.entries(valueAt(object, [field]) ?? {}).map(([key, value]) => {
      const written = String(value ?? '');
      const isEncoded = object.kind === 'Secret' && field === 'data' && !isPlaceholder(written);
      return [key, { text: isEncoded ? Buffer.from(written, 'base64').toString() : written, field }] as const;
    }),
  );
  return new Map(entries);
}
