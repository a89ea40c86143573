import { dirname, isAbsolute, join } from 'node:path';
import { listOf, mapOf, oneOf, parsed, type Report, record, text } from '../graph/table/shapes.js';
import { type Problem, throwIfErrors } from '../objects/errors.js';
import type { FieldPath, Origin } from '../objects/origin.js';
import { didYouMean } from '../objects/suggest.js';
import { knownCodes } from './registry.js';
import type { CheckSettings } from './types.js';

const reason = parsed((given) => given.trim() || undefined, 'a reason', '"The platform team creates it."');
const id = parsed(
  (given) => (given.split('/').length >= 3 ? given : undefined),
  'the id of an object',
  'shop/Deployment/web.',
);

const settingsShape = record<{
  severities?: CheckSettings['severities'];
  ignore?: { code: string; object: string; reason: string }[];
  context?: string[];
}>({
  severities: mapOf(oneOf(['error', 'warning', 'ignore'])),
  ignore: listOf(record({ code: text, object: id, reason }, [['code'], ['object'], ['reason']])),
  context: listOf(text),
});

/** Reads the `checks` key of `keelson.yaml`, and throws all its faults at once. */
export function readCheckSettings(written?: {
  value: unknown;
  locate(path: FieldPath): Origin;
}): CheckSettings {
  if (!written) return {};
  const problems: Problem[] = [];
  const report: Report = (path, message, next) => {
    problems.push({ severity: 'error', code: 'project/invalid', message, next, at: written.locate(path) });
  };
  const { severities = {}, ignore = [], context } = settingsShape(written.value, [], report);
  throwIfErrors(problems);

  const codes = knownCodes();
  function expectCode(code: string, path: FieldPath): void {
    if (codes.has(code)) return;
    report(
      path,
      `No check has the code "${code}".`,
      didYouMean(code, codes.keys()) ?? 'Copy the code from the finding.',
    );
  }
  for (const code of Object.keys(severities)) expectCode(code, ['severities', code]);
  for (const [index, { code }] of ignore.entries()) expectCode(code, ['ignore', index, 'code']);
  throwIfErrors(problems);
  const folder = dirname(written.locate([]).file ?? '');
  return {
    severities,
    context: context?.map((path) => (isAbsolute(path) ? path : join(folder, path))),
    ignore: ignore.map((entry, index) => ({ ...entry, at: written.locate(['ignore', index]) })),
  };
}
