import { relative } from 'node:path';
import { valueAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import { type Located, scalarsIn } from '../located.js';
import type { Chart } from './load.js';

/** What is needed to trace the objects of one release. */
export interface ReleaseFiles {
  cwd: string;
  chart: Chart;
  /** Where the release is defined. It stands in for a template that is not among the user's files. */
  at: Origin;
  /** The chart's defaults and then the user's values, so later ones win. */
  values(): readonly Located[];
}

/** The user's file for one of Helm's template names, which start with the chart's name. */
export function templateFile(
  template: string,
  { chart, cwd }: ReleaseFiles,
): { name: string; text: string } | undefined {
  const file = chart.files.get(template.slice(template.indexOf('/') + 1));
  return file?.path ? { name: relative(cwd, file.path), text: file.content.toString() } : undefined;
}

/**
 * Helm keeps no positions, so a field is found by its keys in the template, and by its value among the
 * values.
 */
export function traceField(
  object: KubeObject,
  path: FieldPath,
  template: string,
  release: ReleaseFiles,
): Origin {
  const file = templateFile(template, release);
  const lines = file?.text.split('\n') ?? [];
  const value = valueAt(object, path);
  const { index, isExact } = findLine(lines, object.kind, path, value);
  const inTemplate = file ? { file: file.name, line: index + 1 } : { ...release.at, template };
  const line = isExact ? lines[index] : undefined;
  if (path.length === 0 || line?.includes('{{') === false) return inTemplate;
  const inValues = findValue(release.values(), value, path, line);
  return inValues ? { ...inValues, from: file ? inTemplate : { template } } : inTemplate;
}

/** Follows the keys of a path down the text, as far as the template spells them out. */
function findLine(
  lines: readonly string[],
  kind: string,
  path: FieldPath,
  value: unknown,
): { index: number; isExact: boolean } {
  const keyOf = (line: string): string | undefined => /^[\s-]*["']?([\w./-]+)["']?:/.exec(line)?.[1];
  const after = (start: number, test: (line: string) => boolean): number =>
    lines.findIndex((line, each) => each >= start && test(line));
  let index = Math.max(
    0,
    after(0, (line) => line.trimEnd() === `kind: ${kind}`),
  );
  const keys = path.filter((step) => typeof step === 'string');
  if (keys[0] === 'apiVersion') index = Math.max(0, index - 1);
  for (const [depth, key] of keys.entries()) {
    const isLast = depth === keys.length - 1;
    const hasKey = (line: string): boolean => keyOf(line) === key;
    const spellsValue = (line: string): boolean =>
      hasKey(line) && typeof value !== 'object' && line.replace(/["']/g, '').trimEnd().endsWith(`: ${value}`);
    const start = depth === 0 ? index : index + 1;
    const literal = isLast ? after(start, spellsValue) : -1;
    const found = literal >= 0 ? literal : after(start, hasKey);
    if (found < 0) return { index, isExact: false };
    index = found;
  }
  return { index, isExact: true };
}

/**
 * A value counts as the cause only if its key is named by the template's line or by the field, or it is a
 * distinct text.
 */
function findValue(
  layers: readonly Located[],
  value: unknown,
  path: FieldPath,
  line?: string,
): Origin | undefined {
  if (value === undefined || typeof value === 'object') return undefined;
  const matches = layers
    .toReversed()
    .flatMap((layer) =>
      [...scalarsIn(layer.value)].filter(([, item]) => item === value).map(([at]) => ({ layer, at })),
    );
  const isNamed = ({ at }: { at: FieldPath }): boolean =>
    line === undefined ? at.at(-1) === path.at(-1) : line.includes(`.${at.at(-1)}`);
  const isDistinct = typeof value === 'string' && value.length > 3 && !line?.includes('.Release.');
  const match = matches.find(isNamed) ?? (isDistinct ? matches[0] : undefined);
  return match?.layer.locate(match.at);
}
