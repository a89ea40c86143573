import { type DataMap, isMap, stringAt } from '../../objects/data.js';
import { type Problem, UserError } from '../../objects/errors.js';
import { objectsIn } from '../../objects/manifests.js';
import type { KubeObject, SourcedObject } from '../../objects/object.js';
import { readDocuments } from '../../objects/yaml/read.js';
import { readLocation } from '../location.js';
import type { SchemaSource } from './spec.js';

const CRD = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
const KINDS_WITH_CRDS = [CRD.kind, `${CRD.kind}List`, 'List'];

/** The part of a cluster reader that importing uses. */
interface SchemaReader {
  readonly context: string;
  document(path: string): Promise<unknown>;
  list(type: typeof CRD): Promise<{ items: KubeObject[] }>;
}

export interface ReadOptions {
  cwd: string;
  connect(): Promise<SchemaReader>;
}

interface Schemas {
  /** Of an OpenAPI 2 document. */
  definitions?: DataMap;
  crds: SourcedObject[];
}

export async function readSchemas(
  source: SchemaSource,
  { cwd, connect }: ReadOptions,
  warnings: Problem[],
): Promise<Schemas> {
  if (source.kind === 'cluster') {
    const cluster = await connect();
    const crds = source.withCrds ? (await cluster.list(CRD)).items : [];
    return {
      definitions: definitionsOf(await cluster.document('/openapi/v2')),
      crds: crds.map((object) => ({ object, origin: { cluster: cluster.context } })),
    };
  }
  const documents = readDocuments(readLocation(source.location, cwd), source.location, 'kubectl', warnings);
  const definitions = definitionsOf(documents[0]?.value);
  if (definitions) return { definitions, crds: [] };
  const typed = documents.filter(({ value }) => KINDS_WITH_CRDS.includes(stringAt(value, ['kind']) ?? ''));
  const crds = objectsIn(typed).filter(({ object }) => object.kind === CRD.kind);
  if (crds.length > 0) return { crds };
  throw new UserError('This has no CustomResourceDefinition.', {
    code: 'import/no-crd',
    at: { file: source.location },
    next: 'Name a file of CRDs. For a file on GitHub, use its raw URL.',
  });
}

function definitionsOf(document: unknown): DataMap | undefined {
  return isMap(document) && document.swagger && isMap(document.definitions)
    ? document.definitions
    : undefined;
}
