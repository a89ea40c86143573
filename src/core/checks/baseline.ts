import { readFile } from 'node:fs/promises';
import { compareText } from '../graph/ids.js';
import { uniqueBy } from '../objects/collections.js';
import { isMap, listAt } from '../objects/data.js';
import { systemCodeOf, UserError } from '../objects/errors.js';
import { writeJson } from '../objects/json.js';
import { decodeText, unreadable } from '../objects/text.js';
import { readOneDocument } from '../objects/yaml/read.js';
import { type FindingIdentity, findingKey, identityOf } from './compare.js';
import type { CheckResult, Finding } from './types.js';

/* A baseline lists findings that are accepted. It has no lines or messages, so that editing a file leaves it true. */

const FORMAT_VERSION = 1;
const REQUIRED_FIELDS = ['severity', 'code', 'holder', 'target'];

/** Undefined if there is no such file. */
export async function readBaseline(file: string): Promise<FindingIdentity[] | undefined> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if (systemCodeOf(error) !== 'ENOENT') throw unreadable(file, error);
  });
  if (!bytes) return undefined;
  const baseline = readOneDocument(decodeText(bytes, file), file, 'core')?.value;
  const entries = listAt(baseline, ['findings']);
  if (!isMap(baseline) || typeof baseline.version !== 'number' || !entries.every(isEntry)) {
    throw new UserError('This file is not a baseline.', {
      code: 'baseline/invalid',
      at: { file },
      next: 'Name another file, or replace this one with --update-baseline.',
    });
  }
  if (baseline.version !== FORMAT_VERSION) {
    throw new UserError(`This baseline has version ${baseline.version}, which Keelson cannot read.`, {
      code: 'baseline/version',
      at: { file },
      next: 'Upgrade Keelson, or replace the file with --update-baseline.',
    });
  }
  return [...entries];
}

function isEntry(entry: unknown): entry is FindingIdentity {
  if (!isMap(entry)) return false;
  const hasRequired = REQUIRED_FIELDS.every((field) => Object.hasOwn(entry, field));
  return hasRequired && Object.values(entry).every((value) => typeof value === 'string');
}

/**
 * The findings that a baseline would list. An environment that cannot be rendered was not checked, so it is never
 * listed.
 */
export function baselineOf({ findings }: CheckResult): FindingIdentity[] {
  const acceptable = findings.filter(({ holder }) => holder !== '');
  const entries = uniqueBy(acceptable, findingKey).map(identityOf);
  return entries.sort((a, b) => compareText(findingKey(a), findingKey(b)));
}

export function formatBaseline(findings: readonly FindingIdentity[]): string {
  return writeJson({ version: FORMAT_VERSION, findings }, 2);
}

/** Findings name no environment when only one is checked, so the entries for that one must not either. */
export function narrowBaseline(baseline: readonly FindingIdentity[], name: string): FindingIdentity[] {
  const entries = baseline.filter(({ environment = name }) => environment === name);
  return entries.map((entry) => ({ ...entry, environment: undefined }));
}

/** Sets aside the findings that a baseline accepts, and counts its entries that no finding matches. */
export function applyBaseline(
  result: CheckResult,
  baseline: readonly FindingIdentity[],
): { result: CheckResult; fixed: number } {
  const accepted = new Set(baseline.map(findingKey));
  const isAccepted = (finding: Finding): boolean => accepted.has(findingKey(finding));
  const old = result.findings.filter(isAccepted);
  return {
    result: {
      ...result,
      findings: result.findings.filter((finding) => !isAccepted(finding)),
      silenced: [
        ...result.silenced,
        ...old.map((finding) => ({ ...finding, reason: 'It is in the baseline.' })),
      ],
    },
    fixed: accepted.size - new Set(old.map(findingKey)).size,
  };
}
