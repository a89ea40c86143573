import type { DataMap } from '../../objects/data.js';
import { stringifyJson } from '../../objects/json.js';
import { checkSchema } from '../content/check.js';
import { decode } from '../content/decode.js';
import { content, devfile } from '../model/devfile.js';
import { LATEST_VERSION, SCHEMA_VERSIONS, schemaVersionOf } from '../model/editions.js';
import { templateSpec } from '../model/workspace.js';
import { at, placeOf, withPlace } from '../places.js';
import { joinWords, quote, Report } from '../report.js';
import type { Document } from './documents.js';

/** Checks one file against the schema that it names. A template in a cluster names none, and is only decoded. */
export function checkDocument({ value, location }: Document): Report {
  const report = new Report();
  if (location.kind === 'cluster') {
    decode(value, templateSpec, report);
    return report;
  }
  const version = schemaVersionOf(value.schemaVersion);
  if (version) return checkSchema(value, devfile, version);
  reportVersion(value, report);
  if (!isOtherFormat(value)) {
    // A field that no schema version allows can be reported even though the version is unknown.
    const assumed = withPlace(placeOf(value), { ...value, schemaVersion: LATEST_VERSION });
    const { problems } = checkSchema(assumed, devfile, LATEST_VERSION);
    report.addAll(problems.filter(({ code }) => code !== 'devfile/not-in-version'));
  }
  return report;
}

/** The file is probably a manifest or a version 1 devfile, and reporting each of its fields would not help. */
function isOtherFormat(value: DataMap): boolean {
  const isOurs = (name: string): boolean => name === 'parent' || Object.hasOwn(content.fields, name);
  return 'apiVersion' in value || !Object.keys(value).some(isOurs);
}

function reportVersion(value: DataMap, report: Report): void {
  const { schemaVersion } = value;
  if (schemaVersion === undefined || schemaVersion === null) {
    const isForeign = 'apiVersion' in value;
    report.error('schema-version', {
      message: 'The devfile has no schemaVersion.',
      at: at(value),
      next: isForeign ? 'Check that it is a devfile of version 2.' : `Add schemaVersion: ${LATEST_VERSION}.`,
    });
    return;
  }
  const written = typeof schemaVersion === 'string' ? schemaVersion : stringifyJson(schemaVersion);
  report.error('schema-version', {
    message: `There is no schemaVersion ${quote(written)}.`,
    at: at(value, 'schemaVersion'),
    next: `Use ${joinWords(SCHEMA_VERSIONS, 'or')}.`,
  });
}
