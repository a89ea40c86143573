import { isDeepStrictEqual } from 'node:util';
import { valueAt } from '../../../objects/data.js';
import type { FieldPath, Origin } from '../../../objects/origin.js';
import { locateValue } from '../../properties/locate.js';
import type { Part } from './parts.js';

/** The component or trait that gave a field its value, and the property if the value came from one. */
export function locateField(
  { versions, instance }: Pick<Part, 'versions' | 'instance'>,
  path: FieldPath,
): Origin {
  const values = versions.map(({ data }) => valueAt(data, path));
  const value = values.at(-1);
  const lastDifferent = values.findLastIndex((earlier) => !isDeepStrictEqual(earlier, value));
  const { usage } = versions[lastDifferent + 1] ?? instance;
  if (typeof value === 'object' || value === undefined) return usage.locate();
  const parent = valueAt(versions.at(-1)?.data, path.slice(0, -1));
  return locateValue(usage, path, value, parent) ?? usage.locate();
}
