/** Derives `keelson/k8s` from the models of the Kubernetes client, so that no generated file is kept in git. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { coreTypeName } from '../../src/core/synth/import/names.js';

const CLIENT = 'node_modules/@kubernetes/client-node/dist/gen';
/** A `create` call on a collection: its path names the API version, and its body the model. */
const CREATE_CALL =
  /localVarPath = '\/apis?\/([\w./]+?)\/(?:namespaces\/\{namespace\}\/)?\w+'[^/]*?\/\/ Make Request Context\n[^\n]*HttpMethod\.POST.*?serialize\(body, "(\w+)"/gs;
const MODEL_NAME = /^(\w*?)V(\d+(?:(?:alpha|beta)\d+)?)([A-Z]\w*)$/;
const FIELD = /(\/\*\*(?:(?!\/\*\*).)*?\*\/\s+)?'([\w$]+)'(\??): (.*?);\n(?! *\})/gs;
const NOT_PROPS = new Set(['apiVersion', 'kind', 'status']);

interface Kind {
  model: string;
  className: string;
  apiVersion: string;
  kind: string;
}

/** The package also holds models of API versions that are gone, which its index leaves out. */
function currentModels(): Set<string> {
  const index = readFileSync(`${CLIENT}/models/all.d.ts`, 'utf8');
  return new Set(Array.from(index.matchAll(/models\/(\w+)\.js/g), ([, model]) => model));
}

function nameOf(model: string): string {
  const [, group = '', version = '1', name = model] = MODEL_NAME.exec(model) ?? [];
  const qualifier = ['Core', 'Rbac'].includes(group) ? '' : group;
  return coreTypeName(qualifier + name, `v${version}`);
}

function findKinds(models: Set<string>): Kind[] {
  const files = readdirSync(`${CLIENT}/apis`).filter((file) => /V\d\w*Api\.js$/.test(file));
  const calls = files.flatMap((file) => [
    ...readFileSync(`${CLIENT}/apis/${file}`, 'utf8').matchAll(CREATE_CALL),
  ]);
  const apiVersions = new Map(calls.map(([, apiVersion, model]) => [model, apiVersion]));
  return [...apiVersions]
    .filter(([model]) => models.has(model))
    .map(([model, apiVersion]) => {
      const kind = MODEL_NAME.exec(model)?.[3] ?? model;
      const name = model === 'ResourceV1ResourceClaim' ? kind : nameOf(model);
      return { model, apiVersion, kind, className: `Kube${name}` };
    });
}

/** The client writes `_default` for a reserved word, and underscores for hyphens. */
function keyOf(field: string): string {
  return field.startsWith('x_kubernetes') ? `'${field.replaceAll('_', '-')}'` : field.replace(/^_/, '');
}

/** An interface for each kind's props, and for each model that those lead to. */
function interfaces(kinds: Kind[], models: Set<string>): string[] {
  const props = new Map(kinds.map(({ model, className }) => [model, `${className}Props`]));
  const needed = new Set(props.keys());
  function refer(word: string): string {
    if (!models.has(word)) return word === 'Date' || word === 'V1MicroTime' ? 'string' : word;
    needed.add(word);
    return props.get(word) ?? nameOf(word);
  }

  const declarations: string[] = [];
  // The set grows while it is walked.
  for (const model of needed) {
    const source = readFileSync(`${CLIENT}/models/${model}.d.ts`, 'utf8');
    const body = source.slice(source.indexOf('export declare class'), source.indexOf('static readonly'));
    const fields: string[] = [];
    for (const [, comment = '', name, optional, type] of body.matchAll(FIELD)) {
      if (props.has(model) && NOT_PROPS.has(name)) continue;
      const unescaped = comment.replace(/\\(['"])/g, '$1');
      fields.push(`    ${unescaped}readonly ${keyOf(name)}${optional}: ${type.replace(/\w+/g, refer)};\n`);
    }
    declarations.push(`export interface ${refer(model)} {\n${fields.join('')}}`);
  }
  return declarations;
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
  const models = currentModels();
  const kinds = findKinds(models);
  const declarations = [DECLARATIONS, ...kinds.map(classDeclaration), ...interfaces(kinds, models)];
  writeFileSync(modulePath, `${[RUNTIME, ...kinds.map(classDefinition)].join('\n')}\n`);
  writeFileSync(declarationsPath, `${declarations.join('\n')}\n`);
}
