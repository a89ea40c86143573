import type { Comprehension, Expression, Struct } from '../../syntax/ast.js';
import type { Key } from '../../values/keys.js';

/** The fields that some text may add, as far as the text shows. */
interface Reach {
  /** It holds a reference, a pattern or a computed label, and so may add anything. */
  isUnknown: boolean;
  fields: Map<Key, Reach>;
}

/** The labels from a vertex up to one above it, innermost first. */
export type PathUp = (Key | number)[];

/** What the text may add at the end of a path. Undefined unless it names the outermost label. */
export function reachAt(start: Reach, path: PathUp): Reach | undefined {
  let reach = start.fields.get(String(path.at(-1)));
  for (let step = path.length - 2; step >= 0 && reach && !reach.isUnknown; step--) {
    reach = reach.fields.get(String(path[step]));
  }
  return reach;
}

const reaches = new WeakMap<Struct, Reach>();

export function reachOf({ body }: Comprehension): Reach {
  let reach = reaches.get(body);
  if (!reach) {
    reach = { isUnknown: false, fields: new Map() };
    extend(reach, body);
    reaches.set(body, reach);
  }
  return reach;
}

function extend(reach: Reach, value: Expression): void {
  if (value.kind !== 'struct') {
    reach.isUnknown = true;
    return;
  }
  for (const declaration of value.declarations) {
    if (declaration.kind === 'field') {
      const field = reach.fields.get(declaration.key) ?? { isUnknown: false, fields: new Map() };
      reach.fields.set(declaration.key, field);
      extend(field, declaration.value);
    } else if (declaration.kind === 'comprehension') extend(reach, declaration.body);
    else if (declaration.kind === 'embedding') extend(reach, declaration.value);
    else if (declaration.kind === 'pattern' || declaration.kind === 'computed-field') reach.isUnknown = true;
  }
}
