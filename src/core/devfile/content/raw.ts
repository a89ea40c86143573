import type { DataMap } from '../../objects/data.js';
import { type Problem, throwIfErrors } from '../../objects/errors.js';
import type { Document } from '../flatten/documents.js';
import { pluginOverrides } from '../model/components.js';
import { type Devfile, devfile, parentOverrides } from '../model/devfile.js';
import { at } from '../places.js';
import { Report } from '../report.js';
import { decode } from './decode.js';
import { type Inherited, mergeContent } from './merge.js';
import { applyOverrides, type ImportKind } from './override.js';
import { dropEmptyFields } from './tidy.js';

/** The result of a raw merge, which skips the schema check, imports, defaults and variables. */
export interface RawResult {
  devfile: Partial<Devfile>;
  warnings: Problem[];
}

export function overrideRaw(base: Document, patch: Document, kind: ImportKind): RawResult {
  const report = new Report();
  decode(base.value, devfile, report);
  decode(patch.value, kind === 'parent' ? parentOverrides : pluginOverrides, report);
  throwIfErrors(report.problems);
  applyOverrides(base.value, patch.value, kind, report);
  return finish(base.value, report);
}

export function mergeRaw(
  main: Document,
  parent: Document | undefined,
  plugins: readonly Document[],
): RawResult {
  const report = new Report();
  const inherited: Inherited[] = plugins.map(({ value }) => ({ kind: 'plugin', content: value }));
  if (parent) inherited.unshift({ kind: 'parent', content: parent.value });
  for (const { content } of [...inherited, { content: main.value }]) decode(content, devfile, report);
  throwIfErrors(report.problems);
  warnOfOverrides(main.value, report);
  return finish(mergeContent(main.value, inherited, report), report);
}

function warnOfOverrides(main: Partial<Devfile>, report: Report): void {
  for (const reference of [main.parent, ...(main.components ?? []).map(({ plugin }) => plugin)]) {
    const section = Object.keys(reference ?? {}).find((name) => name in parentOverrides.fields);
    if (!reference || !section) continue;
    report.warn('override-not-applied', {
      message: 'A raw merge does not apply these overrides.',
      at: at(reference, section),
      next: 'Leave out --raw, or apply them first with `keelson devfile override`.',
    });
  }
}

function finish(value: DataMap, report: Report): RawResult {
  throwIfErrors(report.problems);
  dropEmptyFields(value);
  return { devfile: value, warnings: report.problems };
}
