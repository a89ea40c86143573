import { append, type DataMap, describeType, isMap, setOwn, valueAt } from './data.js';
import { type Problem, throwIfErrors } from './errors.js';
import type { KubeObject, SourcedObject } from './object.js';
import { describePath, type FieldPath } from './origin.js';
import { readDocuments, type YamlDocument } from './yaml/read.js';

const UNQUOTED_TYPES = ['number', 'bigint', 'boolean'];

interface Fault {
  path: FieldPath;
  message: string;
  next: string;
}

interface ManifestOptions {
  /** Read a label or annotation that is a number or a boolean as text, and leave it to the checks to report. */
  repairsUnquoted?: boolean;
}

/** Reads the objects of a manifest file. A warning for each repeated key is added to `warnings`. */
export function readManifests(text: string, file: string, warnings?: Problem[]): SourcedObject[] {
  return objectsIn(readDocuments(text, file, 'kubectl', warnings));
}

/** Extracts the objects from documents, unpacking lists. Throws one error for all documents that are not objects. */
export function objectsIn(
  documents: readonly YamlDocument[],
  options: ManifestOptions = {},
): SourcedObject[] {
  const objects: SourcedObject[] = [];
  const problems: Problem[] = [];

  function add(document: YamlDocument, value: unknown, path: FieldPath): void {
    if (isList(value)) {
      for (const [index, item] of (value.items ?? []).entries()) {
        add(document, withListType(item, value), [...path, 'items', index]);
      }
      return;
    }
    const unquotedFields = options.repairsUnquoted ? unquotedFieldsOf(value) : [];
    const object = unquotedFields.length > 0 ? withQuotes(value, unquotedFields) : value;
    const faults = faultsOf(object);
    if (faults.length === 0) {
      const source = sourced(object as KubeObject, document, path);
      objects.push(unquotedFields.length > 0 ? { ...source, unquotedFields } : source);
    }
    for (const { path: inner, message, next } of faults) {
      const at = document.locate([...path, ...inner]);
      problems.push({ severity: 'error', code: 'manifest/invalid', message, at, next });
    }
  }

  for (const document of documents) add(document, document.value, []);
  throwIfErrors(problems);
  return objects;
}

function sourced(object: KubeObject, document: YamlDocument, path: FieldPath): SourcedObject {
  if (path.length === 0) return { object, origin: document.origin, locate: document.locate };
  return {
    object,
    // This is a getter because finding an item's line parses the whole list again.
    get origin() {
      return document.locate(path);
    },
    locate: (field) => document.locate([...path, ...field]),
  };
}

type List = DataMap & { kind: string; items?: unknown[] | null };

function isList(value: unknown): value is List {
  if (!isMap(value) || typeof value.kind !== 'string' || !value.kind.endsWith('List')) return false;
  return Array.isArray(value.items) || value.items === null || (value.kind === 'List' && !('items' in value));
}

/** The API server leaves the type off the items of a `PodList`. */
function withListType(item: unknown, list: List): unknown {
  if (!isMap(item) || item.kind || item.apiVersion || list.kind === 'List') return item;
  return { apiVersion: list.apiVersion, kind: list.kind.slice(0, -'List'.length), ...item };
}

function unquotedFieldsOf(object: unknown): FieldPath[] {
  const fields: FieldPath[] = [];
  for (const name of ['labels', 'annotations']) {
    const map = valueAt(object, ['metadata', name]);
    if (!isMap(map)) continue;
    for (const key of Object.keys(map)) {
      if (UNQUOTED_TYPES.includes(typeof map[key])) fields.push(['metadata', name, key]);
    }
  }
  return fields;
}

function withQuotes(object: unknown, fields: readonly FieldPath[]): unknown {
  const copy = structuredClone(object);
  for (const field of fields) {
    const map = valueAt(copy, field.slice(0, -1));
    if (isMap(map)) setOwn<unknown>(map, String(field.at(-1)), String(valueAt(object, field)));
  }
  return copy;
}

function faultsOf(value: unknown): Fault[] {
  if (!isMap(value) || !(value.apiVersion || value.kind || value.metadata)) {
    const [firstKey] = isMap(value) ? Object.keys(value) : [];
    const start = firstKey === undefined ? '' : ` that starts with "${firstKey}"`;
    const message = `Expected a Kubernetes object, but found ${describeType(value)}${start}.`;
    const next = 'Remove it, or give each object a document with apiVersion, kind and metadata.name.';
    return [{ path: [], message, next }];
  }
  const faults = requiredText(value.apiVersion, ['apiVersion']);
  faults.push(...requiredText(value.kind, ['kind']));
  const metadata = isMap(value.metadata) ? value.metadata : {};
  faults.push(...requiredText(metadata.name ?? metadata.generateName, ['metadata', 'name']));
  faults.push(...optionalText(metadata.namespace, ['metadata', 'namespace']));
  append(faults, textMap(metadata.labels, ['metadata', 'labels']));
  append(faults, textMap(metadata.annotations, ['metadata', 'annotations']));
  return faults;
}

function requiredText(value: unknown, path: FieldPath): Fault[] {
  if (value !== undefined && value !== null && value !== '') return optionalText(value, path);
  const field = describePath(path);
  return [{ path, message: `This object has no ${field}.`, next: `Add ${field}.` }];
}

function optionalText(value: unknown, path: FieldPath): Fault[] {
  if (value === undefined || value === null || typeof value === 'string') return [];
  const message = `${describePath(path)} must be a string, but YAML reads it as ${describeType(value)}.`;
  return [{ path, message, next: 'Put the value in quotes.' }];
}

function textMap(value: unknown, path: FieldPath): Fault[] {
  if (value === undefined || value === null) return [];
  if (!isMap(value)) {
    const message = `${describePath(path)} must be a map, but is ${describeType(value)}.`;
    return [{ path, message, next: 'Write each entry as `key: value`.' }];
  }
  const notText = Object.keys(value).filter((key) => typeof value[key] !== 'string');
  return notText.flatMap((key) => optionalText(value[key], [...path, key]));
}
