import type { Problem } from '../../../objects/errors.js';
import type { Usage } from '../../application/model.js';
import type { Definition } from '../../definitions/definition.js';
import { type Draft, dataOf, draftOf } from '../../patch/draft.js';
import type { Evaluated } from './template.js';

/** A component, trait or policy, with its definition. */
export interface Instance {
  readonly usage: Usage;
  readonly definition: Definition;
}

/** One object while it is being rendered. */
export class Part {
  /** The object as its component and each trait left it, so that a field can be traced to the one that wrote it. */
  readonly versions: { usage: Usage; data: unknown }[] = [];
  #draft: Draft;

  /** The workload has no `outputKey`. */
  constructor(
    draft: Draft,
    readonly instance: Instance,
    readonly outputKey?: string,
  ) {
    this.#draft = draft;
    this.revise(draft, instance.usage);
  }

  get draft(): Draft {
    return this.#draft;
  }

  get data(): unknown {
    return this.versions.at(-1)?.data;
  }

  revise(draft: Draft, usage: Usage): void {
    this.#draft = draft;
    this.versions.push({ usage, data: dataOf(draft) });
  }
}

export function workloadPart(
  { value, explain }: Evaluated,
  instance: Instance,
  problems: Problem[],
): Part | undefined {
  const output = value.get('output');
  if (output) return new Part(draftOf(output, explain), instance);
  const exported = value.export();
  // A condition around `output` may have failed because a property is missing.
  const reasons = exported.ok
    ? []
    : explain(exported.faults).filter(({ code }) => code === 'oam/missing-property');
  problems.push(...reasons);
  if (reasons.length === 0) {
    const message = `The ${instance.definition.kind} type "${instance.usage.type}" renders no output.`;
    const next = 'Give its template an `output` for these properties.';
    problems.push({ severity: 'error', code: 'oam/template', message, at: instance.usage.locate(), next });
  }
  return undefined;
}

/** Reading field by field skips a loop on an absent optional parameter, as KubeVela does. */
export function outputParts({ value, explain }: Evaluated, instance: Instance): Part[] {
  const fields = value.get('outputs')?.fields() ?? [];
  return fields.map((field) => new Part(draftOf(field.value, explain), instance, field.name));
}
