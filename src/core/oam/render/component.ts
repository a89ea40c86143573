import { stringAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { type KubeObject, nameOf } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import type { Application, Placement } from '../application/model.js';
import type { Catalog } from '../definitions/catalog.js';
import type { HealthCheck, ObjectRef, StatusTemplates } from '../health.js';
import { gapProblems } from '../patch/draft.js';
import { applyMergePatch } from '../patch/json.js';
import { type Assembly, assembleComponent } from './assemble.js';
import { duplicateMounts } from './collisions.js';
import { type Context, componentContext } from './context.js';
import { type Destination, objectProblems, withMetadata } from './metadata.js';
import type { Author, Part } from './parts.js';
import { locateField } from './provenance.js';
import { type RenderedComponent, type RenderedObject, STAGES } from './types.js';

/** What all the components of one rendering share. */
export interface Setting {
  application: Application;
  catalog: Catalog;
  context: Context;
}

/** Undefined if it has errors. They and its warnings are added to `problems`. */
export function renderComponent(
  placement: Placement,
  setting: Setting,
  problems: Problem[],
): RenderedComponent | undefined {
  const { application, catalog } = setting;
  const context = componentContext(setting.context, placement);
  const own: Problem[] = [];
  const assembly = assembleComponent(placement.component, { catalog, context, problems: own });
  const objects =
    assembly && finish(assembly, { application, context, forcedNamespace: placement.namespace }, own);
  problems.push(...own);
  if (!assembly || !objects) return undefined;
  const health = assembly.authors.flatMap((author) => healthCheck(author, objects, context));
  return { placement, objects: [...objects.values()], health, warnings: own };
}

/** The finished object of each part, or undefined if `problems` has an error. */
export function finish(
  { workload, others, authors }: Assembly,
  target: Omit<Destination, 'scopes'>,
  problems: Problem[],
): Map<Part, RenderedObject> | undefined {
  const parts = [workload, ...others];
  const hasErrors = (): boolean => problems.some(({ severity }) => severity === 'error');
  problems.push(...parts.flatMap(({ draft }) => gapProblems(draft)));
  if (!hasErrors()) problems.push(...parts.flatMap(objectProblems));
  if (hasErrors()) return undefined;

  const destination = { ...target, scopes: new Scopes(parts.map(({ data }) => data as KubeObject)) };
  const workloadObject = withMetadata(workload, destination);
  const isManaged = authors.some(({ definition }) => definition.spec.manageWorkload === true);
  const objects = new Map(isManaged ? [] : [[workload, rendered(workload, workloadObject)]]);
  for (const part of others) {
    objects.set(part, rendered(part, withWorkloadRef(withMetadata(part, destination), part, workloadObject)));
  }
  problems.push(...[...objects.values()].flatMap(duplicateMounts));
  return hasErrors() ? undefined : objects;
}

/** Takes the part apart, so that `locate` does not keep its CUE values in memory. */
function rendered({ author, versions, outputKey }: Part, object: KubeObject): RenderedObject {
  const { usage, definition } = author;
  return {
    object,
    origin: usage.locate(),
    locate: (path) => locateField({ author, versions }, path),
    outputKey,
    trait: definition.kind === 'trait' ? usage.type : undefined,
    stage: STAGES.find((stage) => stage === definition.spec.stage) ?? 'DefaultDispatch',
    controlPlaneOnly: definition.spec.controlPlaneOnly === true,
  };
}

function withWorkloadRef(object: KubeObject, { author }: Part, workload: KubeObject): KubeObject {
  const path = stringAt(author.definition.spec, ['workloadRefPath']);
  if (!path) return object;
  const ref = { apiVersion: workload.apiVersion, kind: workload.kind, name: nameOf(workload) };
  const patch = path.split('.').reduceRight<unknown>((inner, key) => ({ [key]: inner }), ref);
  return applyMergePatch(object, patch) as KubeObject;
}

function healthCheck(author: Author, objects: Map<Part, RenderedObject>, context: Context): HealthCheck[] {
  const { usage, definition } = author;
  const template = (name: string): string | undefined =>
    stringAt(definition.spec, ['status', name]) || undefined;
  const templates: StatusTemplates = {
    healthPolicy: template('healthPolicy'),
    customStatus: template('customStatus'),
    details: template('details'),
  };
  const texts: string[] = Object.values(templates).filter(Boolean);
  const own = [...objects].filter(([part]) => part.author === author).map(([, object]) => object);
  const workload = own.find(({ outputKey }) => outputKey === undefined);
  const isTrait = definition.kind === 'trait';
  if (texts.length === 0 || (!isTrait && !workload)) return [];
  const outputs = own
    .filter((object) => object !== workload)
    .map((object) => [object.outputKey, refOf(object)]);
  const { name, appName, appRevision, namespace } = context;
  return [
    {
      ...templates,
      trait: isTrait ? usage.type : undefined,
      parameter: texts.some((text) => text.includes('parameter')) ? usage.properties : {},
      context: { name, appName, appRevision, namespace },
      output: workload && refOf(workload),
      outputs: Object.fromEntries(outputs),
    },
  ];
}

function refOf({ object }: RenderedObject): ObjectRef {
  const { apiVersion, kind, metadata } = object;
  return { apiVersion, kind, namespace: metadata.namespace, name: nameOf(object) };
}
