import { valueAt } from '../../objects/data.js';
import { type Problem, throwIfErrors } from '../../objects/errors.js';
import type { KubeObject, SourcedObject } from '../../objects/object.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import type { Component } from '../model/components.js';
import type { Devfile } from '../model/devfile.js';
import { at } from '../places.js';
import { Report } from '../report.js';
import { checkDomain, checkPods, warnOfImages, warnOfNothingToRun } from './check.js';
import { objectsOfComponent } from './manifests.js';
import { isPublic, renderIngress, renderService, speaksHttp } from './network.js';
import { type Plan, type PodPlan, planDevelopment } from './plan.js';
import { planDeploy } from './plan-deploy.js';
import { type PodSecurity, renderClaim, renderDeployment } from './workload.js';

export interface RenderOptions {
  /** Render what the default deploy command applies, instead of the development pod. */
  deploy?: boolean;
  /** Public endpoints get an Ingress under this domain. */
  domain?: string;
  /** Make the pods meet this Pod Security level, before their overrides apply. */
  podSecurity?: PodSecurity;
}

/** The Kubernetes objects that run a flattened devfile. */
export function render(
  devfile: Devfile,
  options: RenderOptions & { buildsImages?: boolean } = {},
): { objects: SourcedObject[]; plan: Plan; warnings: Problem[] } {
  const { deploy, domain } = options;
  const report = new Report();
  const plan = deploy ? planDeploy(devfile, report) : planDevelopment(devfile, report);
  if (!options.buildsImages) warnOfImages(plan, report);
  if (!deploy) checkPods(devfile, report);
  if (domain !== undefined) checkDomain(domain, plan, report);
  const objects = [
    ...plan.claims.map((component) => sourced(renderClaim(component, devfile), component)),
    ...plan.pods.flatMap((pod) => objectsOfPod(pod, devfile, options)),
    ...plan.manifests.flatMap((component) => objectsOfComponent(component, report)),
  ];
  if (!deploy && objects.length === 0) warnOfNothingToRun(devfile, report);
  throwIfErrors(report.problems);
  return { objects, plan, warnings: report.problems };
}

function objectsOfPod(
  pod: PodPlan,
  devfile: Devfile,
  { domain, podSecurity }: RenderOptions,
): SourcedObject[] {
  const [first] = pod.containers;
  if (!first) return [];
  const service = renderService(pod, devfile);
  const objects = [sourced(renderDeployment(pod, devfile, podSecurity), first)];
  if (service) objects.push(sourced(service, first));
  if (domain === undefined) return objects;
  for (const component of pod.containers) {
    for (const endpoint of component.container.endpoints?.filter(isPublic).filter(speaksHttp) ?? []) {
      objects.push(sourced(renderIngress(endpoint, pod, devfile, domain), component, endpoint));
    }
  }
  return objects;
}

function sourced(object: KubeObject, component: Component, written: object = component): SourcedObject {
  const origin = { ...at(written), component: component.name };
  return { object, origin, locate: (path) => nearestOrigin(object, path) ?? origin };
}

/** Containers and overrides remember where they were written, so a field points to the nearest of them. */
function nearestOrigin(object: KubeObject, path: FieldPath): Origin | undefined {
  for (let depth = path.length - 1; depth >= 0; depth--) {
    const collection = valueAt(object, path.slice(0, depth));
    const origin =
      typeof collection === 'object' && collection !== null ? at(collection, path[depth]) : undefined;
    if (origin) return origin;
  }
  return undefined;
}
