import { type PictureNode, pictureNode, STATE_NOTES } from '../../../core/graph/formats/picture.js';
import { isClusterScope, parseId, placeName } from '../../../core/graph/ids.js';
import { type Health, reportedHealth } from '../../../core/health/rules.js';
import type { Problem } from '../../../core/objects/errors.js';
import { faint, type Line, type Span } from '../line.js';
import { type Catalog, isError } from '../model/catalog.js';

export const SEVERITY_SIGNS: Readonly<Record<Problem['severity'], Span>> = {
  error: { text: '✗ ', tone: 'error' },
  warning: { text: '! ', tone: 'warning' },
};

export const MISSING_SIGN: Span = { text: '∅ ', tone: 'error' };

export const HEALTH_SIGNS: Readonly<Record<Health['state'], Span>> = {
  healthy: { text: '● ', tone: 'success' },
  progressing: { text: '◐ ', tone: 'warning' },
  failed: { text: '■ ', tone: 'error' },
  terminating: { text: '◌ ', tone: 'faint' },
};

/** In a narrower pane, kinds go by kubectl's short names. */
const ROOM_FOR_KINDS = 48;
/** A longer kind with no short name goes by its initials. */
const LONGEST_KIND = 11;

interface LabelOptions {
  /** The namespace that goes without saying. */
  place?: string;
  isShort?: boolean;
}

export function isNarrow(width: number): boolean {
  return width < ROOM_FOR_KINDS;
}

/** `Kind/name`, after the signs of what is wrong with it. */
export function labelOf(catalog: Catalog, id: string, { place, isShort }: LabelOptions = {}): Line {
  const picture = pictureNode(catalog.graph, id);
  const node = catalog.graph.node(id);
  const health = node && reportedHealth(node);
  const fault = faultSign(catalog, picture);
  const isElsewhere = picture.place !== place && !isClusterScope(picture.place);
  const note = node || isShort ? undefined : STATE_NOTES[picture.state];
  return [
    ...(fault ? [fault] : []),
    ...(health ? [HEALTH_SIGNS[health.state]] : []),
    ...(isElsewhere ? [faint(picture.place, 'end'), faint('/')] : []),
    faint(`${isShort ? shortKind(catalog, id) : picture.kind}/`),
    { text: picture.name, tone: fault?.tone, cut: 'middle' },
    ...(note ? [faint(` (${note})`)] : []),
  ];
}

function faultSign({ findingsByObject }: Catalog, { id, state }: PictureNode): Span | undefined {
  if (state === 'missing') return MISSING_SIGN;
  const findings = findingsByObject.get(id);
  if (!findings) return undefined;
  return findings.some(isError) ? SEVERITY_SIGNS.error : SEVERITY_SIGNS.warning;
}

function shortKind({ graph }: Catalog, id: string): string {
  const { group = '', kind = '' } = graph.addressAt(id) ?? {};
  const initials = kind.replace(/[^A-Z]/g, '');
  const word = kind.length > LONGEST_KIND && initials.length > 1 ? initials : kind;
  return graph.table.rulesFor({ group, kind }).shortNames?.[0] ?? word.toLowerCase();
}

/** An id's namespace, after its cluster if it has one. */
export function placeOf(id: string): string {
  return placeName(parseId(id) ?? { namespace: '' });
}

export function titleOf(id: string): string {
  const address = parseId(id);
  return address ? `${address.kind}/${address.name}` : id;
}
