/**
 * Writes templates/schemas from the OpenAPI of real API servers. Each argument is a folder that holds the
 * kube-apiserver of one minor version. docs/admission.md says how to get them.
 */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from '../src/core/cluster/connect.js';
import { groupBy } from '../src/core/objects/collections.js';
import { listAt, stringAt, valueAt } from '../src/core/objects/data.js';
import { type BuiltInKind, fileOfType } from '../src/core/openapi/built-in.js';
import type { Schema, VersionRange } from '../src/core/openapi/schema.js';
import { ControlPlane } from '../test/support/cluster-plane.js';

const OUTPUT = 'templates/schemas';
const EVERY_API = ['--runtime-config=api/all=true', '--feature-gates=AllAlpha=true,AllBeta=true'];

/** Types that Go decodes with code of its own, which their OpenAPI does not describe. */
const SCALAR_TYPES: Readonly<Record<string, Schema>> = {
  Quantity: { format: 'quantity' },
  IntOrString: { 'x-kubernetes-int-or-string': true },
  Time: { type: 'string', format: 'date-time' },
  MicroTime: { type: 'string', format: 'date-time' },
  FieldsV1: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  RawExtension: { 'x-kubernetes-preserve-unknown-fields': true },
  JSON: { 'x-kubernetes-preserve-unknown-fields': true },
  JSONSchemaPropsOrArray: { 'x-kubernetes-preserve-unknown-fields': true },
  JSONSchemaPropsOrBool: { 'x-kubernetes-preserve-unknown-fields': true },
  JSONSchemaPropsOrStringArray: { 'x-kubernetes-preserve-unknown-fields': true },
};

interface PublishedSchema extends Schema {
  readonly 'x-kubernetes-patch-merge-key'?: string;
}

interface OpenApiDocument {
  paths: Record<string, { post?: unknown }>;
  components: { schemas: Record<string, PublishedSchema> };
}

interface Release {
  minor: number;
  kinds: Record<string, BuiltInKind>;
  types: Record<string, Schema>;
}

/** `core.v1.Pod` for `io.k8s.api.core.v1.Pod`. */
function shortName(name: string): string {
  return name.split('.').slice(-3).join('.');
}

/** Keeps what validation needs, which leaves out the descriptions. */
function compact(schema: PublishedSchema): Schema {
  const reference = schema.$ref ?? schema.allOf?.[0]?.$ref;
  if (reference) return SCALAR_TYPES[reference.replace(/.*\./, '')] ?? { $ref: shortName(reference) };
  const { type, format, required, items, properties, additionalProperties: values } = schema;
  const mergeKey = schema['x-kubernetes-patch-merge-key'];
  return {
    type,
    format,
    required,
    enum: schema.enum,
    // Go's zero values are published as defaults too, and say nothing.
    default: schema.default || undefined,
    items: items && compact(items),
    additionalProperties: typeof values === 'object' ? compact(values) : undefined,
    'x-kubernetes-list-map-keys': schema['x-kubernetes-list-map-keys'] ?? (mergeKey ? [mergeKey] : undefined),
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, compact(field)])),
  };
}

function addDocument(release: Release, { paths, components: { schemas } }: OpenApiDocument): void {
  function addType(name: string): void {
    if (shortName(name) in release.types) return;
    const type = compact(schemas[name]);
    release.types[shortName(name)] = type;
    const fields = Object.values(type.properties ?? {});
    const parts = fields.flatMap((field) => [field, field.items, field.additionalProperties]);
    const references = new Set(parts.map((part) => stringAt(part, ['$ref'])));
    Object.keys(schemas)
      .filter((other) => references.has(shortName(other)))
      .forEach(addType);
  }

  for (const [path, { post }] of Object.entries(paths)) {
    // What is posted under an object's name, such as an Eviction, is no object of its own.
    if (!post || path.includes('{name}')) continue;
    const [body] = Object.values(valueAt(post, ['requestBody', 'content']) ?? {});
    const name = stringAt(body, ['schema', '$ref'])?.replace(/.*\//, '') ?? '';
    const [type] = listAt(schemas[name], ['x-kubernetes-group-version-kind']);
    const [group, version, kind = ''] = ['group', 'version', 'kind'].map((key) => stringAt(type, [key]));
    const apiVersion = [group, version].filter(Boolean).join('/');
    release.kinds[`${apiVersion}/${kind}`] = { apiVersion, kind, $ref: shortName(name) };
    addType(name);
  }
}

async function readRelease(folder: string): Promise<Release> {
  process.env.KUBEBUILDER_ASSETS = folder;
  const plane = await ControlPlane.start({ controllers: false, apiServerFlags: EVERY_API });
  try {
    const cluster = await connect({ kubeconfig: plane.kubeconfig });
    const version = stringAt(await cluster.document('/version'), ['gitVersion']) ?? '';
    const release: Release = { minor: Number(version.split('.')[1]), kinds: {}, types: {} };
    const paths = Object.keys(valueAt(await cluster.document('/openapi/v3'), ['paths']) ?? {});
    for (const path of paths.filter((path) => /^(api|apis\/[^/]+)\/v\d/.test(path))) {
      addDocument(release, (await cluster.document(`/openapi/v3/${path}`)) as OpenApiDocument);
    }
    console.log(`${version}: ${Object.keys(release.kinds).length} kinds`);
    return release;
  } finally {
    await plane.stop();
  }
}

/** What each release has under some name, oldest first, with undefined where a release lacks it. */
type History<T> = readonly (readonly [minor: number, value: T | undefined])[];

function rangeOf(history: History<unknown>): VersionRange {
  const minors = history.filter(([, value]) => value).map(([minor]) => minor);
  return {
    since: history[0][1] ? undefined : minors[0],
    until: history.at(-1)?.[1] ? undefined : minors.at(-1),
  };
}

function valuesOf<T>(history: History<T>): T[] {
  return history.flatMap(([, value]) => value ?? []);
}

/** Merges maps key by key, in the order of the keys. */
function mergeMaps<T>(
  maps: History<Record<string, T>>,
  merge: (history: History<T>) => T,
): Record<string, T> {
  const keys = [...new Set(valuesOf(maps).flatMap((map) => Object.keys(map)))].sort();
  return Object.fromEntries(keys.map((key) => [key, merge(maps.map(([minor, map]) => [minor, map?.[key]]))]));
}

function newestWithRange<T>(history: History<T>): T & VersionRange {
  return { ...valuesOf(history).reduce((_older, newer) => newer), ...rangeOf(history) };
}

/** One type for all releases, in which each field says which releases have it. */
function mergeType(history: History<Schema>): Schema {
  const present = history.filter(([, type]) => type);
  const fields: History<Record<string, Schema>> = present.map(([minor, type]) => [minor, type?.properties]);
  return { ...present.at(-1)?.[1], properties: mergeMaps(fields, newestWithRange) };
}

/** One entry a line, so that a new release gives a diff that can be read. */
function entryLines(map: object): string {
  const lines = Object.entries(map).map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`);
  return `{\n${lines.join(',\n')}\n}`;
}

const releases: Release[] = [];
for (const folder of process.argv.slice(2)) releases.push(await readRelease(folder));
if (releases.length === 0)
  throw new Error('Name the folders that hold a kube-apiserver, one for each version.');
releases.sort((a, b) => a.minor - b.minor);

const kinds = mergeMaps(
  releases.map(({ minor, kinds }) => [minor, kinds]),
  newestWithRange,
);
const types = mergeMaps(
  releases.map(({ minor, types }) => [minor, types]),
  mergeType,
);
rmSync(OUTPUT, { recursive: true, force: true });
mkdirSync(OUTPUT);
const range = `"oldest":${releases[0].minor},"newest":${releases.at(-1)?.minor}`;
writeFileSync(`${OUTPUT}/index.json`, `{${range},"kinds":${entryLines(kinds)}}\n`);
for (const [file, entries] of groupBy(Object.entries(types), ([name]) => fileOfType(name))) {
  writeFileSync(`${OUTPUT}/${file}.json`, `${entryLines(Object.fromEntries(entries))}\n`);
}
