import type { HealthCheck, ObjectRef, StatusTemplates } from '../../../health/definition-check.js';
import { isMap, valueAt } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import { nameOf } from '../../../objects/object.js';
import type { Definition } from '../../definitions/definition.js';
import type { Context } from '../context.js';
import type { RenderedObject } from '../types.js';
import type { Instance, Part } from './parts.js';

const TEMPLATE_NAMES = ['healthPolicy', 'customStatus', 'details'] as const;

/** Undefined where the definition has no `status`, or a trait manages the workload that it would read. */
export function healthCheckOf(
  instance: Instance,
  objects: ReadonlyMap<Part, RenderedObject>,
  { name, appName, appRevision, namespace }: Context,
  warnings: Problem[],
): HealthCheck | undefined {
  const { usage, definition } = instance;
  const templates = statusTemplates(definition, warnings);
  const texts: string[] = Object.values(templates);
  const own = [...objects].filter(([part]) => part.instance === instance);
  const workload = own.find(([{ outputKey }]) => outputKey === undefined)?.[1];
  const isTrait = definition.kind === 'trait';
  if (texts.length === 0 || (!isTrait && !workload)) return undefined;
  const others = own.filter(([{ outputKey }]) => outputKey !== undefined);
  return {
    ...templates,
    trait: isTrait ? usage.type : undefined,
    parameter: texts.some((text) => text.includes('parameter')) ? usage.properties : {},
    context: { name, appName, appRevision, namespace },
    output: workload && refOf(workload),
    outputs: Object.fromEntries(others.map(([{ outputKey }, object]) => [outputKey, refOf(object)])),
  };
}

function statusTemplates(definition: Definition, warnings: Problem[]): StatusTemplates {
  const templates: StatusTemplates = {};
  for (const name of TEMPLATE_NAMES) {
    const template = valueAt(definition.spec, ['status', name]);
    if (typeof template === 'string' && template !== '') templates[name] = template;
    if (!isMap(template)) continue;
    warnings.push({
      severity: 'warning',
      code: 'oam/status-not-text',
      message: `The ${name} of "${definition.name}" is not used, because it is a map and not CUE text.`,
      at: definition.origin,
      next: 'Write it as a string, or in a .cue file as braces directly under attributes.status.',
    });
  }
  return templates;
}

function refOf({ object }: RenderedObject): ObjectRef {
  const { apiVersion, kind, metadata } = object;
  return { apiVersion, kind, namespace: metadata.namespace, name: nameOf(object) };
}
