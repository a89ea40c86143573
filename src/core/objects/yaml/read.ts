import { constructFromEvents, EVENT_ID, type Event, parseEvents, YAMLException } from 'js-yaml';
import { type Problem, throwIfErrors, UserError } from '../errors.js';
import { readJson } from '../json.js';
import { describeBytes, LIMITS } from '../limits.js';
import type { FieldPath, Origin } from '../origin.js';
import { AliasExpander } from './aliases.js';
import { findSilentMistake } from './diagnose.js';
import { Positions, startOf } from './positions.js';
import { readQuickly } from './quick.js';
import { GO_MERGE_SCHEMA, SCHEMAS } from './schema.js';
import { type Section, splitSections } from './split.js';
import { errorFor, syntaxError } from './syntax-errors.js';
import type { Dialect, Part } from './types.js';

/** `helm template` starts each document with this comment. */
const HELM_SOURCE = /^(?:---\n)?# Source: (\S+\/(?:templates|crds)\/\S+)\n/;
const BEFORE_JSON = /^(?:---\n)?[ \n]*(?=\{\s*")/;
/** Enough digits for an integer past 2^53. */
const LONG_NUMBER = /\d{16}/;

/** One non-empty document of a YAML or JSON file. */
export interface YamlDocument {
  readonly value: unknown;
  /** Its first line of content. */
  readonly origin: Origin;
  /** False if it is sure to hold no integer that was rounded in reading. */
  readonly hasLongNumber?: boolean;
  /** Where a scalar was written; for a map, a list or `part: 'key'`, where its key was. */
  locate(path: FieldPath, part?: Part): Origin;
}

/** Reads every document of a file, leaving out empty ones. Throws the faults of all documents at once. */
export function readDocuments(text: string, file: string, dialect: Dialect = 'kubectl'): YamlDocument[] {
  const documents: YamlDocument[] = [];
  const problems: Problem[] = [];
  const aliases = new AliasExpander();
  for (const section of splitSections(text)) {
    try {
      const document = readSection(section, file, dialect, aliases);
      if (document.value !== null && document.value !== undefined) documents.push(document);
    } catch (error) {
      const fault = error instanceof YAMLException ? syntaxError(error, section, file) : error;
      if (!(fault instanceof UserError)) throw fault;
      problems.push(...fault.problems);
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

function readSection(section: Section, file: string, dialect: Dialect, aliases: AliasExpander): YamlDocument {
  if (section.text.length > LIMITS.documentBytes) {
    throw new UserError(`This document is larger than the limit of ${describeBytes(LIMITS.documentBytes)}.`, {
      code: 'yaml/too-large',
      at: { file, line: section.line },
      next: 'Give each object a document of its own.',
    });
  }
  const locate = locator(section, file);
  const hasLongNumber = LONG_NUMBER.test(section.text);
  const quick = readAsJson(section.text) ?? readQuickly(section.text, dialect);
  if (quick) {
    const origin = { file, line: section.line + quick.linesBefore };
    return { value: quick.value, origin, hasLongNumber, locate };
  }
  const events = eventsOf(section);
  const mistake = findSilentMistake(section.text, events);
  if (mistake) throw errorFor(mistake, section, file);
  const origin = { file, line: section.line + linesBefore(section.text, startOf(events[1])) };
  let value = construct(events, section.text, dialect, origin);
  if (events.some((event) => event.type === EVENT_ID.ALIAS)) {
    value = aliases.expand(value, { values: events.length, characters: section.text.length }, origin);
  }
  return { value, origin, hasLongNumber, locate };
}

function readAsJson(text: string): { value: unknown; linesBefore: number } | undefined {
  const start = BEFORE_JSON.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  const value = readJson(text.slice(start));
  return value === undefined ? undefined : { value, linesBefore: linesBefore(text, start) };
}

function construct(events: Event[], source: string, dialect: Dialect, at: Origin): unknown {
  const options = { source, schema: SCHEMAS[dialect], maxTotalMergeKeys: LIMITS.aliasedValues };
  const [value, ...more] = constructFromEvents(events, options);
  if (more.some((document) => document !== null)) {
    throw new UserError('Two documents run into each other here.', {
      code: 'yaml/syntax',
      at,
      next: 'Put a line with only --- between them.',
    });
  }
  if (dialect !== 'kubectl' || !/<< *:/.test(source)) return value;
  // The first pass has checked the keys and the size of the merges; this one only settles which value wins.
  return constructFromEvents(events, { source, schema: GO_MERGE_SCHEMA, json: true })[0];
}

/** Parses again when asked: most runs need no position, and the events would outweigh the data. */
function locator(section: Section, file: string): YamlDocument['locate'] {
  let positions: Positions | undefined;
  return (path, part = 'value') => {
    positions ??= new Positions(section.text, eventsOf(section));
    const { line, column } = positions.find(path, part);
    const origin = { file, line: section.line + line, column: column + 1 };
    const template = HELM_SOURCE.exec(section.text)?.[1];
    return template === undefined ? origin : { ...origin, template };
  };
}

function eventsOf(section: Section): Event[] {
  return parseEvents(section.text, { maxDepth: LIMITS.nesting });
}

function linesBefore(text: string, offset: number): number {
  return text.slice(0, Math.max(0, offset)).split('\n').length - 1;
}
