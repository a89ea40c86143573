import { type DataMap, isMap, stringAt, valueAt } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import { groupOf, type KubeObject, type ObjectMetadata } from '../../../objects/object.js';
import { describePath } from '../../../objects/origin.js';
import type { Scopes } from '../../../objects/scope.js';
import type { Application } from '../../application/model.js';
import { revisionName } from '../../definitions/versions.js';
import { contentHash } from '../canonical.js';
import type { Context } from '../context.js';
import { NO_TRAIT } from '../types.js';
import type { Part } from './parts.js';
import { locateField } from './provenance.js';

const LABEL_FILTER = 'filter.oam.dev/label-keys';
const ANNOTATION_FILTER = 'filter.oam.dev/annotation-keys';
const NEVER_COPIED = [
  LABEL_FILTER,
  ANNOTATION_FILTER,
  'app.oam.dev/inplace-upgrade',
  'kubectl.kubernetes.io/last-applied-configuration',
];

export interface Destination {
  application: Application;
  context: Context;
  /** From a topology or a step. It wins over a namespace that the template gives. */
  forcedNamespace?: string;
  scopes: Scopes;
}

/** Reports why a part is not a valid Kubernetes object. */
export function objectProblems(part: Part): Problem[] {
  const { usage, definition } = part.instance;
  const what = part.outputKey === undefined ? 'The output' : `The output "${part.outputKey}"`;
  return pathsLackingText(part.data).map((path) => ({
    severity: 'error',
    code: 'oam/invalid-object',
    message: `${what} of ${definition.kind} type "${usage.type}" needs a string for ${describePath(path)}.`,
    at: locateField(part, path),
    next: 'Add it, or put its value in quotes.',
  }));
}

function pathsLackingText(data: unknown): string[][] {
  const required = [['apiVersion'], ['kind']];
  const optional = ['name', 'namespace'].map((field) => ['metadata', field]);
  const entries = ['labels', 'annotations'].flatMap((field) => {
    return Object.keys(mapAt(data, ['metadata', field])).map((key) => ['metadata', field, key]);
  });
  return [
    ...required.filter((path) => !stringAt(data, path)),
    ...optional.filter((path) => typeof (valueAt(data, path) ?? '') !== 'string'),
    ...entries.filter((path) => stringAt(data, path) === undefined),
  ];
}

/** The finished object: named, placed in its namespace and labelled as KubeVela does it. */
export function withMetadata(part: Part, destination: Destination): KubeObject {
  const { application, context, forcedNamespace, scopes } = destination;
  const { apiVersion, kind, metadata: _, ...body } = part.data as KubeObject;
  const { name, namespace, labels, annotations, ...rest } = mapAt(part.data, ['metadata']) as ObjectMetadata;
  const metadata: ObjectMetadata = { name: name || defaultName(part, context.name) };
  if (!scopes.isClusterScoped(groupOf(apiVersion), kind)) {
    metadata.namespace = forcedNamespace ?? (namespace || application.namespace);
  }
  metadata.labels = { ...labels, ...inherited(application, 'labels'), ...oamLabels(part, destination) };
  const allAnnotations = { ...annotations, ...inherited(application, 'annotations') };
  if (Object.keys(allAnnotations).length > 0) metadata.annotations = allAnnotations;
  return { apiVersion, kind, metadata: { ...metadata, ...rest }, ...body };
}

function defaultName(part: Part, component: string): string {
  if (part.outputKey === undefined) return component;
  return `${component}-${traitTypeOf(part).toLowerCase()}-${contentHash(part.data)}`;
}

function traitTypeOf({ instance }: Part): string {
  return instance.definition.kind === 'trait' ? revisionName(instance.usage.type) : NO_TRAIT;
}

function oamLabels(part: Part, { application, context }: Destination): Record<string, string> {
  const common = {
    'app.oam.dev/name': application.name,
    'app.oam.dev/namespace': application.namespace,
    'app.oam.dev/component': context.name,
  };
  if (part.outputKey === undefined) {
    return {
      ...common,
      'app.oam.dev/resourceType': 'WORKLOAD',
      'workload.oam.dev/type': revisionName(part.instance.usage.type),
    };
  }
  return {
    ...common,
    'app.oam.dev/resourceType': 'TRAIT',
    'trait.oam.dev/type': traitTypeOf(part),
    'trait.oam.dev/resource': asLabelValue(part.outputKey),
  };
}

/** A key is often built from a user's name for something, which may be longer than a label's value. */
function asLabelValue(text: string): string {
  return text
    .slice(0, 63)
    .replace(/[^\w.-]/g, '-')
    .replace(/^[_.-]+|[_.-]+$/g, '');
}

function inherited(application: Application, field: 'labels' | 'annotations'): Record<string, string> {
  const filter = application.annotations[field === 'labels' ? LABEL_FILTER : ANNOTATION_FILTER] ?? '';
  const leftOut = [...NEVER_COPIED, ...filter.split(',').map((key) => key.trim())];
  return Object.fromEntries(Object.entries(application[field]).filter(([key]) => !leftOut.includes(key)));
}

function mapAt(data: unknown, path: readonly string[]): DataMap {
  const value = valueAt(data, path);
  return isMap(value) ? value : {};
}
