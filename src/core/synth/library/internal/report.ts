import type { IConstruct } from 'constructs';
import { memoised } from '../../../objects/collections.js';
import { sha256 } from '../../../objects/digest.js';
import type { ReportedObject, Synthesis } from '../../run/channel.js';
import type { ApiObject } from '../api-object.js';
import { originOfConstruct } from './diagnostics.js';
import { othersIn } from './order.js';
import type { Rendered } from './render.js';
import { isApiObject, isChart, lineageInChart, objectsUnder } from './tree.js';

export interface WrittenFile {
  name: string;
  text: string;
  objects: readonly Rendered[];
}

/** What the CLI cannot read from the files: where each object came from, and what it must wait for. */
export function describeFiles(files: readonly WrittenFile[]): Pick<Synthesis, 'files' | 'groups'> {
  const awaited = new AwaitedGroups();
  const describe = ({ manifest, construct }: Rendered): ReportedObject => ({
    manifest,
    origin: originOfConstruct(construct),
    after: isApiObject(construct) ? awaited.by(construct) : [],
  });
  const described = files.map(({ name, text, objects }) => ({
    name,
    digest: sha256(text),
    objects: objects.filter(({ manifest }) => manifest).map(describe),
  }));
  return { files: described, groups: awaited.paths() };
}

/** Numbers the sets of objects that others depend on, so that each set is listed once. */
class AwaitedGroups {
  readonly #numbers = new Map<ApiObject[], number>();
  readonly #objectsUnder = memoised(objectsUnder);

  by(object: ApiObject): number[] {
    const targets = new Set(lineageInChart(object).flatMap(({ node }) => node.dependencies));
    const numbers: number[] = [];
    // The set grows while it is walked.
    for (const target of targets) {
      const objects = this.#objectsUnder(target);
      for (const further of impliedTargets(target, objects)) targets.add(further);
      const others = othersIn(objects, target, object);
      if (others.length > 0) numbers.push(this.#numberOf(others));
    }
    return numbers;
  }

  paths(): string[][] {
    return Array.from(this.#numbers.keys(), (objects) => objects.map(({ node }) => node.path));
  }

  #numberOf(objects: ApiObject[]): number {
    const number = this.#numbers.get(objects) ?? this.#numbers.size;
    this.#numbers.set(objects, number);
    return number;
  }
}

/**
 * Depending on a chart includes its nested charts. Depending on an empty construct means depending on its
 * dependencies.
 */
function impliedTargets(target: IConstruct, objects: readonly ApiObject[]): IConstruct[] {
  const nested = isChart(target) ? target.node.children.filter(isChart) : [];
  return objects.length === 0 ? [...nested, ...target.node.dependencies] : nested;
}
