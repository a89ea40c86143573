import { type DataMap, getOwn, isMap } from '../../objects/data.js';
import { discriminatorValue, isEmpty, membersOf } from '../model/inspect.js';
import type { ListShape, Shape, StructShape } from '../model/shapes.js';
import { at, setGenerated } from '../places.js';
import { joinWords, quote, type Report } from '../report.js';
import { adviceOnUnknown } from './advice.js';
import { checkEntries, checkType, reportSeveralMembers } from './basic-checks.js';
import { type Position, subject } from './position.js';

/**
 * Prepares content for merging, in place, when its schema is not checked. Types must be right, list items
 * need their keys, unknown fields are removed with a warning, and each union keeps at most one member.
 */
export function decode(value: DataMap, shape: StructShape, report: Report, position?: Position): void {
  settleUnion(value, shape, position, report);
  for (const [name, entry] of Object.entries(value)) {
    const field = getOwn(shape.fields, name);
    if (field && entry !== null) {
      decodeValue(entry, field, { collection: value, key: name, within: shape, above: position }, report);
    } else if (!field && !shape.open) {
      report.warn('unknown-field', {
        message: `${subject(position)} has an unknown field ${quote(name)}, which is left out.`,
        at: at(value, name, 'key'),
        next: adviceOnUnknown(name, { value, shape, position }, 'workspace').next,
      });
      delete value[name];
    }
  }
}

function decodeValue(value: unknown, shape: Shape, position: Position, report: Report): void {
  if (!checkType(value, shape, position, report)) return;
  if (shape.kind === 'struct') decode(value as DataMap, shape, report, position);
  else if (shape.kind === 'list') decodeItems(value as unknown[], shape, position, report);
  else if (shape.kind === 'map') checkEntries(value as DataMap, shape, position, report);
}

function decodeItems(items: unknown[], shape: ListShape, above: Position, report: Report): void {
  for (const [index, item] of items.entries()) {
    const position = { collection: items, key: index, within: shape, above };
    decodeValue(item, shape.item, position, report);
    if (shape.key && isMap(item) && isEmpty(item[shape.key])) {
      report.error('missing-field', {
        message: `${subject(position)} has no ${shape.key}.`,
        at: at(item),
        next: `Add ${shape.key}: items are matched by it.`,
      });
    }
  }
}

/** A discriminator field selects one member and is then removed. Without one, two members are an error. */
function settleUnion(
  value: DataMap,
  shape: StructShape,
  position: Position | undefined,
  report: Report,
): void {
  if (!shape.union) return;
  const { discriminator, members } = shape.union;
  const named = value[discriminator];
  const chosen = members.find((member) => discriminatorValue(member) === named);
  const set = membersOf(value, shape);
  if (chosen) {
    for (const member of members) if (member !== chosen) delete value[member];
    if (isEmpty(value[chosen]) && shape.fields[chosen]?.kind === 'struct') {
      setGenerated(value, chosen, {}, discriminator);
    }
  } else if (!isEmpty(named)) {
    report.error('invalid-value', {
      message: `${subject(position)} has an unknown ${discriminator}.`,
      at: at(value, discriminator),
      next: `Use ${joinWords(members.map(discriminatorValue), 'or')}.`,
    });
  } else if (set.length > 1) {
    reportSeveralMembers(value, set, position, report);
  }
  delete value[discriminator];
}
