import type { Edge, GraphNode } from '../graph/types.js';
import { stringAt } from '../objects/data.js';
import { sha256 } from '../objects/digest.js';
import { stringifyJson } from '../objects/json.js';
import { isSecret } from '../objects/secrets.js';
import type { EdgeRow, ResourceRow } from './types.js';

/** Postgres refuses an index entry of more than about 2,700 bytes. No name in a cluster comes near. */
const MAX_KEY_LENGTH = 800;
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

const rows = new WeakMap<GraphNode, ResourceRow>();

/** A name or id in a form that any store takes, so that one odd object cannot block the writing of all. */
export function storable(text: string): string {
  const clean = text.replace(UNSTORABLE, '\uFFFD');
  if (clean.length <= MAX_KEY_LENGTH) return clean;
  return `${clean.slice(0, MAX_KEY_LENGTH).replace(UNSTORABLE, '')}~${sha256(text, 'base64url')}`;
}

export function rowOf(node: GraphNode): ResourceRow {
  const known = rows.get(node);
  if (known) return known;
  // Controllers rewrite these all day, which would bury the changes that people make.
  const { status: _status, metadata, ...content } = node.object;
  const { resourceVersion, managedFields: _managedFields, ...lasting } = metadata;
  const object = { ...content, metadata: lasting };
  // A Secret's values are masked, so only its version shows that one has changed.
  const version = isSecret(node.object) ? resourceVersion : undefined;
  const uid = stringAt(metadata, ['uid']);
  const row = {
    id: storable(node.id),
    cluster: node.cluster,
    namespace: storable(node.namespace),
    kind: storable(node.kind),
    name: storable(node.name),
    uid: uid && storable(uid),
    digest: sha256(stringifyJson([object, version]), 'base64url'),
    object,
  };
  rows.set(node, row);
  return row;
}

export function edgeRowOf({ from, to, type, attributes }: Edge): EdgeRow {
  return { from: storable(from), to: storable(to), type: storable(type), attributes };
}

export function edgeKey({ from, to, type }: EdgeRow): string {
  return `${from}\0${to}\0${type}`;
}
