import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../objects/collections.js';
import { type DataMap, isMap, listAt, valueAt } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import { stringifyJson } from '../../../objects/json.js';
import { type KubeObject, nameOf } from '../../../objects/object.js';
import { describeOrigin } from '../../../objects/origin.js';
import { applyMergePatch } from '../../patch/json.js';
import { type RenderedObject, STAGES } from '../types.js';
import type { Part } from './parts.js';

/**
 * `expose`, `gateway` and an exposed port each render a Service that is named after the component. KubeVela lets
 * one overwrite the others. Here they become one Service with the ports of all, so that no route is lost.
 */
export function mergeServices(objects: Map<Part, RenderedObject>, problems: Problem[]): void {
  const services = [...objects].filter(
    ([, { object }]) => object.apiVersion === 'v1' && object.kind === 'Service',
  );
  // Services that select different pods stay apart, and are reported as duplicates.
  const groups = groupBy(services, ([, { object }]) =>
    stringifyJson([object.metadata.namespace, nameOf(object), valueAt(object, ['spec', 'selector'])]),
  );
  for (const group of groups.values()) {
    // The Service of the last stage wins, because KubeVela writes it last.
    const ranked = group.map(([, service]) => service).sort((a, b) => stageOf(b) - stageOf(a));
    const merged = ranked.reduce((main, other) => merge(main, other, problems));
    for (const [part] of group) objects.set(part, merged);
  }
}

function stageOf({ stage }: RenderedObject): number {
  return STAGES.indexOf(stage);
}

function merge(main: RenderedObject, other: RenderedObject, problems: Problem[]): RenderedObject {
  const object = applyMergePatch(other.object, main.object) as KubeObject;
  const type = valueAt(object, ['spec', 'type']);
  const overruled = (valueAt(other.object, ['spec', 'type']) ?? type) === type ? [] : ['type'];
  const ports = portsOf(main);
  for (const port of portsOf(other)) {
    const rival = ports.find((known) => portId(known) === portId(port));
    if (!rival) {
      const { nodePort: _, ...internal } = port;
      ports.push(type === 'ClusterIP' ? internal : port);
    } else if (!isDeepStrictEqual(rival.targetPort ?? rival.port, port.targetPort ?? port.port)) {
      overruled.push(`target for port ${port.port}`);
    }
  }
  for (const setting of overruled) {
    problems.push({
      severity: 'warning',
      code: 'oam/service-merged',
      message: `The Service "${nameOf(object)}" takes its ${setting} from ${describeOrigin(main.origin)}, and not from here.`,
      at: other.origin,
      next: 'Give both the same value, or keep only one of them.',
    });
  }
  // The merged Service is applied in the earlier of the two stages, since an Ingress may be waiting for it.
  return { ...main, stage: other.stage, object: applyMergePatch(object, { spec: { ports } }) as KubeObject };
}

function portsOf({ object }: RenderedObject): DataMap[] {
  return listAt(object, ['spec', 'ports']).filter(isMap);
}

function portId({ port, protocol = 'TCP' }: DataMap): string {
  return `${port}/${protocol}`;
}
