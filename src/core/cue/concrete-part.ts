import type { DataMap } from '../objects/data.js';
import type { CueValue } from './types.js';

/** The fields of a struct as data, without those that have no value yet. */
export function concretePart(struct: CueValue | undefined): DataMap {
  const fields = (struct?.fields() ?? []).flatMap(({ name, value }) => {
    const exported = value.export();
    if (exported.ok) return [[name, exported.data]];
    return value.kind === 'struct' ? [[name, concretePart(value)]] : [];
  });
  return Object.fromEntries(fields);
}
