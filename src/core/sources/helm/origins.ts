import { relative } from 'node:path';
import { groupBy } from '../../objects/collections.js';
import { valueAt } from '../../objects/data.js';
import { type KubeObject, nameOf } from '../../objects/object.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import { type Located, scalarsIn } from '../located.js';
import type { Chart } from './load.js';
import { TemplateLines } from './template-lines.js';

const NO_LINES = new TemplateLines('');
const linesByContent = new WeakMap<Buffer, TemplateLines>();

/** What is needed to trace the objects of one release. */
export interface ReleaseFiles {
  cwd: string;
  chart: Chart;
  /** Where the release is defined. It stands in for a template that is not among the user's files. */
  at: Origin;
  /** Where a scalar stands among the values. The place that wins comes first. */
  placesOf(value: unknown): readonly ValuePlace[];
}

export interface RenderedObject {
  object: KubeObject;
  template: string;
  /** All that the template has rendered of this kind, and where this object is among them. */
  siblings: readonly KubeObject[];
  position: number;
}

interface ValuePlace {
  layer: Located;
  at: FieldPath;
}

/** `readLayers` gives the chart's defaults and then the user's values. It runs once, when a field is first traced. */
export function valueFinder(readLayers: () => readonly Located[]): ReleaseFiles['placesOf'] {
  let byValue: Map<unknown, ValuePlace[]> | undefined;
  const placesIn = (layer: Located): (ValuePlace & { value: unknown })[] =>
    Array.from(scalarsIn(layer.value), ([at, value]) => ({ layer, at, value }));
  return (wanted) => {
    byValue ??= groupBy(readLayers().toReversed().flatMap(placesIn), ({ value }) => value);
    return byValue.get(wanted) ?? [];
  };
}

/** The user's file for one of Helm's template names, which start with the chart's name. */
export function templateFile(
  template: string,
  { chart, cwd }: ReleaseFiles,
): { name: string; content: Buffer } | undefined {
  const file = chart.files.get(template.slice(template.indexOf('/') + 1));
  return file?.path ? { name: relative(cwd, file.path), content: file.content } : undefined;
}

/**
 * Helm keeps no positions, so a field is found by its keys in the template, and by its value among the
 * values.
 */
export function traceField(rendered: RenderedObject, path: FieldPath, release: ReleaseFiles): Origin {
  const { object, template } = rendered;
  const file = templateFile(template, release);
  const lines = file ? linesOf(file.content) : NO_LINES;
  const value = valueAt(object, path);
  const { index, isExact } = findLine(lines, startOf(rendered, lines), path, value);
  const inTemplate = file ? { file: file.name, line: index + 1 } : { ...release.at, template };
  const line = isExact ? lines.at(index) : undefined;
  if (path.length === 0 || line?.includes('{{') === false) return inTemplate;
  const inValues = findValue(release, value, path, line);
  return inValues ? { ...inValues, from: file ? inTemplate : { template } } : inTemplate;
}

function linesOf(content: Buffer): TemplateLines {
  const lines = linesByContent.get(content) ?? new TemplateLines(content.toString());
  linesByContent.set(content, lines);
  return lines;
}

/** The line of the object's `kind`. Where a condition or a loop has changed the count, only a written name tells. */
function startOf({ object, siblings, position }: RenderedObject, lines: TemplateLines): number {
  const starts = lines.ofKind(object.kind);
  const isInOrder = starts.length === siblings.length;
  const start = isInOrder ? starts[position] : starts.find((each) => lines.isNamed(each, nameOf(object)));
  return start ?? starts[0] ?? 0;
}

/** Follows the keys of a path down the text, as far as the template spells them out. */
function findLine(
  lines: TemplateLines,
  kindLine: number,
  path: FieldPath,
  value: unknown,
): { index: number; isExact: boolean } {
  let index = kindLine;
  const keys = path.filter((step) => typeof step === 'string');
  if (keys[0] === 'apiVersion') index = Math.max(0, index - 1);
  for (const [depth, key] of keys.entries()) {
    const start = depth === 0 ? index : index + 1;
    const isScalar = depth === keys.length - 1 && typeof value !== 'object';
    const literal = isScalar ? lines.withValue(start, key, String(value)) : undefined;
    const found = literal ?? lines.withKey(start, key);
    if (found === undefined) return { index, isExact: false };
    index = found;
  }
  return { index, isExact: true };
}

/**
 * A value counts as the cause only if its key is named by the template's line or by the field, or it is a
 * distinct text.
 */
function findValue(
  release: ReleaseFiles,
  value: unknown,
  path: FieldPath,
  line?: string,
): Origin | undefined {
  if (value === undefined || typeof value === 'object') return undefined;
  const matches = release.placesOf(value);
  const isNamed = ({ at }: ValuePlace): boolean =>
    line === undefined ? at.at(-1) === path.at(-1) : line.includes(`.${at.at(-1)}`);
  const isDistinct = typeof value === 'string' && value.length > 3 && !line?.includes('.Release.');
  const match = matches.find(isNamed) ?? (isDistinct ? matches[0] : undefined);
  return match?.layer.locate(match.at);
}
