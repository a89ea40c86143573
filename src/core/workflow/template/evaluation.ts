import { concretePart } from '../../cue/concrete-part.js';
import type { CueChild, CueFault, CueInputs, CueProgram, CueValue } from '../../cue/types.js';
import { type DataMap, isMap } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import type { FieldPath } from '../../objects/origin.js';

/** Each operation costs one evaluation of the whole template. */
const MAX_OPERATIONS = 500;

/** Set beside an operation's results, so that a copy of the operation does not run again. */
const HAS_RUN = '$hasRun';

const STEP_ATTRIBUTE = /^@step\((\d+)\)$/;

/** An operation in a template that has not run yet. */
export interface Call {
  /** Such as `kube/apply`. */
  readonly id: string;
  readonly path: FieldPath;
  readonly keys: readonly CueChild['key'][];
  /** Its `$params`. Where there are `faults`, only those that have a value. */
  readonly args: DataMap;
  /** The same as CUE, with the comments that steer a patch. */
  readonly params?: CueValue;
  readonly faults: readonly CueFault[];
}

/** One pass through a step's template: finds the next operation, takes its results, and goes on. */
export class Evaluation {
  readonly #template: CueProgram;
  readonly #inputs: CueInputs;
  readonly #results: { keys: Call['keys']; returns: () => unknown }[] = [];

  constructor(template: CueProgram, inputs: CueInputs) {
    this.#template = template;
    this.#inputs = inputs;
  }

  /** The template with all results so far. It is evaluated afresh, since a result can change any part of it. */
  value(): CueValue {
    return this.#results.reduce(
      (value, { keys, returns }) => value.fill(keys, { $returns: returns, [HAS_RUN]: true }),
      this.#template.evaluate(this.#inputs),
    );
  }

  next(): Call | undefined {
    const children = this.value().children();
    const own = children.filter(({ key }) => !Object.hasOwn(this.#inputs, key));
    const call = firstCall(own, []);
    if (call && this.#results.length >= MAX_OPERATIONS) {
      throw new UserError(`It has more than ${MAX_OPERATIONS} operations.`, {
        code: 'workflow/limit',
        next: 'Split the work among several steps.',
      });
    }
    return call;
  }

  /** `returns` is called in each later evaluation that reads the results, and in no other. */
  record({ keys }: Call, returns: () => unknown): void {
    this.#results.push({ keys, returns });
  }
}

/** The id of the operation that a value is, if it is one. */
export function operationIdOf(value: CueValue): string | undefined {
  const [provider, action] = ['#provider', '#do'].map((name) => value.definition(name)?.export());
  if (!action?.ok) return undefined;
  return `${provider?.ok ? provider.data : 'builtin'}/${action.data}`;
}

/** Depth first, and children before their parent, as in KubeVela. */
function firstCall(children: readonly CueChild[], above: Call['keys']): Call | undefined {
  for (const { key, value } of inStepOrder(children)) {
    if (value.get(HAS_RUN)) continue;
    const keys = [...above, key];
    const call = firstCall(value.children(), keys) ?? callAt(value, keys);
    if (call) return call;
  }
  return undefined;
}

/** Fields with `@step(N)` come first, by N. The others keep their order. */
function inStepOrder(children: readonly CueChild[]): CueChild[] {
  const rankOf = ({ attributes }: CueChild): number => {
    const [rank] = attributes.flatMap((attribute) => STEP_ATTRIBUTE.exec(attribute)?.[1] ?? []);
    return rank === undefined ? Number.MAX_SAFE_INTEGER : Number(rank);
  };
  return children.toSorted((a, b) => rankOf(a) - rankOf(b));
}

function callAt(value: CueValue, keys: Call['keys']): Call | undefined {
  const id = operationIdOf(value);
  if (id === undefined) return undefined;
  const call = { id, keys, path: value.path };
  const params = value.get('$params');
  const exported = params?.export() ?? { ok: true, data: {} };
  // A condition that cannot be decided may hold an argument.
  const undecided = value.undecided();
  const faults = [...(exported.ok ? [] : exported.faults), ...(undecided ? [undecided] : [])];
  const args = exported.ok && isMap(exported.data) ? exported.data : concretePart(params);
  return { ...call, args, params, faults };
}
