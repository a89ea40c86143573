import { type Problem, throwIfErrors, UserError } from '../errors.js';
import { readJson } from '../json.js';
import { describeBytes, LIMITS } from '../limits.js';
import type { FieldPath, Origin } from '../origin.js';
import { AliasExpander } from './aliases.js';
import { type GeneralOptions, readGenerally } from './general.js';
import { Offsets, type Parsed } from './positions.js';
import { type QuickOptions, readQuickly, SeenScalars } from './quick.js';
import { type Section, splitSections } from './split.js';
import type { Dialect, Part } from './types.js';

/** `helm template` starts each document with this comment. */
const HELM_SOURCE = /^(?:---\n)?# Source: (\S+\/(?:templates|crds)\/\S+)\n/;
const BEFORE_JSON = /^(?:---\n)?[ \n]*(?=\{\s*")/;

/** One non-empty document of a YAML or JSON file. */
export interface YamlDocument {
  readonly value: unknown;
  /** Its first line of content. */
  readonly origin: Origin;
  /** Where a scalar was written; for a map, a list or `part: 'key'`, where its key was. */
  locate(path: FieldPath, part?: Part): Origin;
}

/**
 * Reads every document of a file, leaving out empty ones. Throws the faults of all documents at once.
 *
 * Readers of manifests pass `warnings`. A repeated key then keeps its last value, as in kubectl, and adds a
 * warning. Without a place for that warning, a repeated key is an error, so it never passes in silence.
 */
export function readDocuments(
  text: string,
  file: string,
  dialect: Dialect = 'kubectl',
  warnings?: Problem[],
): YamlDocument[] {
  const documents: YamlDocument[] = [];
  const problems: Problem[] = [];
  const options = { dialect, warnings, aliases: new AliasExpander(), seen: new SeenScalars() };
  for (const section of splitSections(text, file)) {
    try {
      const { value, start } = readSection(section, options);
      if (value === null) continue;
      documents.push({
        value,
        origin: { file, line: section.lineAt(start) },
        locate: locator(section, dialect),
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push(...error.problems);
    }
  }
  throwIfErrors(problems);
  return documents;
}

/** Reads a file that holds one document, as a devfile or `keelson.yaml` does. Undefined if it is empty. */
export function readOneDocument(text: string, file: string, dialect?: Dialect): YamlDocument | undefined {
  const [first, second] = readDocuments(text, file, dialect);
  if (second) {
    throw new UserError('A second document starts here, but this file must hold only one.', {
      code: 'yaml/extra-document',
      at: second.origin,
      next: 'Remove the --- line above it, or move what follows to a file of its own.',
    });
  }
  return first;
}

/** Tries the readers from the fastest to the most general. */
function readSection(section: Section, options: GeneralOptions & QuickOptions): Parsed {
  const { text, file, line } = section;
  if (text.length > LIMITS.documentBytes) {
    throw new UserError(`This document is larger than the limit of ${describeBytes(LIMITS.documentBytes)}.`, {
      code: 'yaml/too-large',
      at: { file, line },
      next: 'Give each object a document of its own.',
    });
  }
  return readAsJson(text) ?? readQuickly(text, options) ?? readGenerally(section, options);
}

function readAsJson(text: string): Parsed | undefined {
  const start = BEFORE_JSON.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  const value = readJson(text.slice(start));
  return value === undefined ? undefined : { value, start };
}

/** Reads the document again when asked: most runs need no position, and the offsets would outweigh the data. */
function locator(section: Section, dialect: Dialect): YamlDocument['locate'] {
  let offsets: Offsets | undefined;
  let parsed: Parsed | undefined;
  return (path, part = 'value') => {
    offsets ??= new Offsets();
    parsed ??= readQuickly(section.text, { dialect, offsets });
    parsed ??= readGenerally(section, { dialect, offsets, warnings: [] });
    const origin = section.originAt(pastBlockHeader(section.text, offsets.find(parsed, path, part)));
    const template = HELM_SOURCE.exec(section.text)?.[1];
    return template === undefined ? origin : { ...origin, template };
  };
}

/** The text of a `|` or `>` block starts on the line below its header. */
function pastBlockHeader(text: string, offset: number): number {
  const isBlock = text[offset] === '|' || text[offset] === '>';
  return isBlock ? Math.min(text.indexOf('\n', offset) + 1, text.length - 1) : offset;
}
