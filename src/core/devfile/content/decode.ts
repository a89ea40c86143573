import { type DataMap, getOwn, isMap } from '../../objects/data.js';
import { didYouMean } from '../../objects/suggest.js';
import { discriminatorValue, isEmpty, membersOf } from '../model/inspect.js';
import type { ListShape, Shape, StructShape, Union } from '../model/shapes.js';
import { at, supply } from '../places.js';
import { quote, type Report, series } from '../report.js';
import {
  checkEntriesAreText,
  checkType,
  inside,
  reportSeveralMembers,
  type Spot,
  spotOfItem,
  subject,
} from './spots.js';

/**
 * Makes content that gets no schema check fit to merge, in place: types must be right and list items
 * need their keys, unknown fields go with a warning, and each union is left with at most one member.
 */
export function decode(value: DataMap, shape: StructShape, report: Report, label = ''): void {
  if (shape.union) settleUnion(value, shape, shape.union, { report, label });
  for (const [name, entry] of Object.entries(value)) {
    const field = getOwn(shape.fields, name);
    if (field && entry !== null) {
      decodeValue(entry, field, { holder: value, key: name, label: inside(label, name) }, report);
    } else if (!field && !shape.open) {
      report.warn('unknown-field', {
        message: `${subject(label)} has an unknown field ${quote(name)}, which is left out.`,
        at: at(value, name, 'key'),
        next: didYouMean(name, Object.keys(shape.fields)),
      });
      delete value[name];
    }
  }
}

function decodeValue(value: unknown, shape: Shape, spot: Spot, report: Report): void {
  if (!checkType(value, shape.kind, spot, report)) return;
  if (shape.kind === 'struct') decode(value as DataMap, shape, report, spot.label);
  if (shape.kind === 'list') decodeItems(value as unknown[], shape, spot.label, report);
  if (shape.kind === 'map' && shape.holds === 'text') {
    checkEntriesAreText(value as DataMap, spot.label, report);
  }
}

function decodeItems(items: unknown[], shape: ListShape, label: string, report: Report): void {
  for (const [index, item] of items.entries()) {
    const spot = spotOfItem(items, index, shape, label);
    decodeValue(item, shape.item, spot, report);
    if (shape.key && isMap(item) && isEmpty(item[shape.key])) {
      const message = `${spot.label} has no ${shape.key}.`;
      report.error('missing-field', {
        message,
        at: at(item),
        next: `Add ${shape.key}: items are matched by it.`,
      });
    }
  }
}

/** A discriminator picks its member and is erased. Without one, two members are ambiguous. */
function settleUnion(
  value: DataMap,
  shape: StructShape,
  { discriminator, members }: Union,
  { report, label }: { report: Report; label: string },
): void {
  const named = value[discriminator];
  const chosen = members.find((member) => discriminatorValue(member) === named);
  const set = membersOf(value, shape);
  if (chosen) {
    for (const member of members) if (member !== chosen) delete value[member];
    if (isEmpty(value[chosen]) && shape.fields[chosen]?.kind === 'struct')
      supply(value, chosen, {}, discriminator);
  } else if (!isEmpty(named)) {
    const message = `${inside(label, discriminator)} must be ${series(members.map(discriminatorValue), 'or')}.`;
    report.error('invalid-value', { message, at: at(value, discriminator) });
  } else if (set.length > 1) {
    reportSeveralMembers(value, set, label, report);
  }
  delete value[discriminator];
}
