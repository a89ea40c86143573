import { stringAt } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import { type KubeObject, nameOf } from '../../../objects/object.js';
import { Scopes } from '../../../objects/scope.js';
import { gapProblems } from '../../patch/draft.js';
import { applyMergePatch } from '../../patch/json.js';
import { duplicateMounts } from '../collisions.js';
import { type RenderedObject, STAGES } from '../types.js';
import type { Assembly } from './assemble.js';
import { mergeServices } from './merge-services.js';
import { type Destination, objectProblems, withMetadata } from './metadata.js';
import type { Part } from './parts.js';
import { locateField } from './provenance.js';

/** The finished object of each part, or undefined if `problems` has an error. Parts may share one Service. */
export function finish(
  { workload, others, instances }: Assembly,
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
  const isManaged = instances.some(({ definition }) => definition.spec.manageWorkload === true);
  const objects = new Map<Part, RenderedObject>();
  if (!isManaged) objects.set(workload, rendered(workload, workloadObject));
  for (const part of others) {
    const object = withWorkloadRef(withMetadata(part, destination), part, workloadObject);
    objects.set(part, rendered(part, object));
  }
  mergeServices(objects, problems);
  problems.push(...[...objects.values()].flatMap(duplicateMounts));
  return hasErrors() ? undefined : objects;
}

/** The part is destructured so that `locate` does not keep its draft, and the CUE values in that, in memory. */
function rendered({ instance, versions, outputKey }: Part, object: KubeObject): RenderedObject {
  const { usage, definition } = instance;
  return {
    object,
    origin: usage.locate(),
    locate: (path) => locateField({ instance, versions }, path),
    outputKey,
    trait: definition.kind === 'trait' ? usage.type : undefined,
    stage: STAGES.find((stage) => stage === definition.spec.stage) ?? 'DefaultDispatch',
    controlPlaneOnly: definition.spec.controlPlaneOnly === true,
  };
}

function withWorkloadRef(object: KubeObject, { instance }: Part, workload: KubeObject): KubeObject {
  const path = stringAt(instance.definition.spec, ['workloadRefPath']);
  if (!path) return object;
  const ref = { apiVersion: workload.apiVersion, kind: workload.kind, name: nameOf(workload) };
  const patch = path.split('.').reduceRight<unknown>((inner, key) => ({ [key]: inner }), ref);
  return applyMergePatch(object, patch) as KubeObject;
}
