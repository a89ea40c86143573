import { type DataMap, getOwn, isMap } from '../../objects/data.js';
import { discriminatorValue, isEmpty, membersOf } from '../model/inspect.js';
import type { ListShape, Shape, StructShape } from '../model/shapes.js';
import { at, supply } from '../places.js';
import { quote, type Report, series } from '../report.js';
import { adviceOnUnknown } from './advice.js';
import { checkEntries, checkType, reportSeveralMembers } from './basic-checks.js';
import { type Spot, subject } from './spots.js';

/**
 * Makes content that gets no schema check fit to merge, in place: types must be right and list items
 * need their keys, unknown fields go with a warning, and each union is left with at most one member.
 */
export function decode(value: DataMap, shape: StructShape, report: Report, spot?: Spot): void {
  settleUnion(value, shape, spot, report);
  for (const [name, entry] of Object.entries(value)) {
    const field = getOwn(shape.fields, name);
    if (field && entry !== null) {
      decodeValue(entry, field, { holder: value, key: name, within: shape, above: spot }, report);
    } else if (!field && !shape.open) {
      report.warn('unknown-field', {
        message: `${subject(spot)} has an unknown field ${quote(name)}, which is left out.`,
        at: at(value, name, 'key'),
        next: adviceOnUnknown(name, { value, shape, spot }, 'workspace').next,
      });
      delete value[name];
    }
  }
}

function decodeValue(value: unknown, shape: Shape, spot: Spot, report: Report): void {
  if (!checkType(value, shape, spot, report)) return;
  if (shape.kind === 'struct') decode(value as DataMap, shape, report, spot);
  else if (shape.kind === 'list') decodeItems(value as unknown[], shape, spot, report);
  else if (shape.kind === 'map') checkEntries(value as DataMap, shape, spot, report);
}

function decodeItems(items: unknown[], shape: ListShape, above: Spot, report: Report): void {
  for (const [index, item] of items.entries()) {
    const spot = { holder: items, key: index, within: shape, above };
    decodeValue(item, shape.item, spot, report);
    if (shape.key && isMap(item) && isEmpty(item[shape.key])) {
      report.error('missing-field', {
        message: `${subject(spot)} has no ${shape.key}.`,
        at: at(item),
        next: `Add ${shape.key}: items are matched by it.`,
      });
    }
  }
}

/** A discriminator picks its member and is erased. Without one, two members are ambiguous. */
function settleUnion(value: DataMap, shape: StructShape, spot: Spot | undefined, report: Report): void {
  if (!shape.union) return;
  const { discriminator, members } = shape.union;
  const named = value[discriminator];
  const chosen = members.find((member) => discriminatorValue(member) === named);
  const set = membersOf(value, shape);
  if (chosen) {
    for (const member of members) if (member !== chosen) delete value[member];
    if (isEmpty(value[chosen]) && shape.fields[chosen]?.kind === 'struct') {
      supply(value, chosen, {}, discriminator);
    }
  } else if (!isEmpty(named)) {
    report.error('invalid-value', {
      message: `${subject(spot)} has an unknown ${discriminator}.`,
      at: at(value, discriminator),
      next: `Use ${series(members.map(discriminatorValue), 'or')}.`,
    });
  } else if (set.length > 1) {
    reportSeveralMembers(value, set, spot, report);
  }
  delete value[discriminator];
}
