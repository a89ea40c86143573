/** Derives `keelson/k8s` from the OpenAPI schemas in templates/schemas, for the newest Kubernetes version. */
import { writeFileSync } from 'node:fs';
import { resolveSchema, schemaIndex } from '../../src/core/openapi/built-in.js';
import { isInRange, type Schema } from '../../src/core/openapi/schema.js';
import { coreTypeName } from '../../src/core/synth/import/names.js';

const NOT_PROPS = new Set(['apiVersion', 'kind', 'status']);

/** Types whose plain name belongs to a type of another group. */
const QUALIFIED_NAMES: Readonly<Record<string, string>> = {
  'admissionregistration.v1.ServiceReference': 'AdmissionregistrationServiceReference',
  'admissionregistration.v1.WebhookClientConfig': 'AdmissionregistrationWebhookClientConfig',
  'apiextensions.v1.ServiceReference': 'ApiextensionsServiceReference',
  'apiextensions.v1.WebhookClientConfig': 'ApiextensionsWebhookClientConfig',
  'apiregistration.v1.ServiceReference': 'ApiregistrationServiceReference',
  'discovery.v1.EndpointPort': 'DiscoveryEndpointPort',
  'events.v1.Event': 'EventsEvent',
  'events.v1.EventSeries': 'EventsEventSeries',
  'flowcontrol.v1.Subject': 'FlowcontrolSubject',
  'storage.v1.TokenRequest': 'StorageTokenRequest',
};

interface Kind {
  $ref: string;
  className: string;
  apiVersion: string;
  kind: string;
}

/** `HorizontalPodAutoscalerV2` for `autoscaling.v2.HorizontalPodAutoscaler`. */
function nameOf(reference: string): string {
  const [, version, name] = reference.split('.');
  return QUALIFIED_NAMES[reference] ?? coreTypeName(name, version);
}

function currentKinds(): Kind[] {
  const { kinds, newest } = schemaIndex();
  return Object.values(kinds)
    .filter((kind) => isInRange(kind, newest))
    .map((kind) => ({ ...kind, className: `Kube${nameOf(kind.$ref)}` }));
}

/** An interface for each kind's props, and for each type that those lead to. */
function interfaces(kinds: Kind[]): string[] {
  const props = new Map(kinds.map(({ $ref, className }) => [$ref, `${className}Props`]));
  const needed = new Set(props.keys());

  function typeOf(schema: Schema): string {
    if (schema.$ref) {
      needed.add(schema.$ref);
      return props.get(schema.$ref) ?? nameOf(schema.$ref);
    }
    if (schema.items) return `Array<${typeOf(schema.items)}>`;
    const values = schema.additionalProperties;
    if (typeof values === 'object') return `{ [key: string]: ${typeOf(values)} }`;
    if (schema.format === 'quantity') return 'Quantity';
    if (schema['x-kubernetes-int-or-string']) return 'IntOrString';
    if (schema['x-kubernetes-preserve-unknown-fields']) return 'any';
    return schema.type === 'integer' ? 'number' : (schema.type ?? 'any');
  }

  const declarations = new Map<string, string>();
  // The set grows while it is walked.
  for (const $ref of needed) {
    const { properties = {}, required = [] } = resolveSchema({ $ref });
    const fields = Object.entries(properties)
      .filter(([, field]) => isInRange(field, schemaIndex().newest))
      .filter(([key]) => !(props.has($ref) && NOT_PROPS.has(key)))
      .map(([key, field]) => {
        const name = key.includes('-') ? `'${key}'` : key;
        return `${commentOn(field)}    readonly ${name}${required.includes(key) ? '' : '?'}: ${typeOf(field)};\n`;
      });
    const name = typeOf({ $ref });
    // TypeScript would merge the two without a word.
    if (declarations.has(name))
      throw new Error(`Two types are named ${name}. Add ${$ref} to QUALIFIED_NAMES.`);
    declarations.set(name, `export interface ${name} {\n${fields.join('')}}`);
  }
  return [...declarations.values()];
}

/** What an editor shows for a field, beside its type. */
function commentOn(field: Schema): string {
  const facts = [
    field.enum && `One of: ${field.enum.filter(Boolean).join(', ')}.`,
    field.since && `Needs Kubernetes 1.${field.since}.`,
    field.default && `@default ${JSON.stringify(field.default)}`,
  ].filter(Boolean);
  return facts.length > 0 ? `    /** ${facts.join(' ')} */\n` : '';
}

const DECLARATIONS = `import type { Construct } from 'constructs';
import { ApiObject, type GroupVersionKind } from './index.js';
export type IntOrString = number | string;
/** For code written against \`cdk8s import\`. A plain number or string does as well. */
export declare const IntOrString: { fromNumber(value: number): IntOrString; fromString(value: string): IntOrString };
export type Quantity = string;
/** For code written against \`cdk8s import\`. A plain string does as well. */
export declare const Quantity: { fromNumber(value: number): string; fromString(value: string): string };`;

const RUNTIME = `const { ApiObject } = require('./index.cjs');
exports.IntOrString = { fromNumber: (value) => value, fromString: (value) => value };
exports.Quantity = { fromNumber: String, fromString: String };`;

function classDeclaration({ className, apiVersion, kind }: Kind): string {
  return `/** ${kind} of ${apiVersion}. */
export declare class ${className} extends ApiObject {
    static readonly GVK: GroupVersionKind;
    /** The manifest as plain data, for embedding in another object. */
    static manifest(props?: ${className}Props): any;
    constructor(scope: Construct, id: string, props?: ${className}Props);
}`;
}

function classDefinition({ className, apiVersion, kind }: Kind): string {
  return `exports.${className} = class ${className} extends ApiObject {
  static GVK = ${JSON.stringify({ apiVersion, kind })};
  static manifest(props) { return { ...${className}.GVK, ...props }; }
  constructor(scope, id, props) { super(scope, id, ${className}.manifest(props)); }
};`;
}

export function writeCoreKinds(modulePath: string, declarationsPath: string): void {
  const kinds = currentKinds();
  const declarations = [DECLARATIONS, ...kinds.map(classDeclaration), ...interfaces(kinds)];
  writeFileSync(modulePath, `${[RUNTIME, ...kinds.map(classDefinition)].join('\n')}\n`);
  writeFileSync(declarationsPath, `${declarations.join('\n')}\n`);
}
