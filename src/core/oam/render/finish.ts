import { stringAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { type KubeObject, nameOf } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import { gapProblems } from '../patch/draft.js';
import { applyMergePatch } from '../patch/json.js';
import type { Assembly } from './assemble.js';
import { duplicateMounts } from './collisions.js';
import { type Destination, objectProblems, withMetadata } from './metadata.js';
import type { Part } from './parts.js';
import { locateField } from './provenance.js';
import { type RenderedObject, STAGES } from './types.js';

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
