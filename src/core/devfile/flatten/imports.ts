import type { DataMap } from '../../objects/data.js';
import type { Origin } from '../../objects/origin.js';
import { type Inherited, mergeContent } from '../content/merge.js';
import { applyOverrides, type ImportKind } from '../content/override.js';
import { annotate, itemsIn, LIST_SECTIONS } from '../content/sections.js';
import { importParts } from '../model/common.js';
import type { Content, Devfile, Import } from '../model/devfile.js';
import { isNewer, LATEST_VERSION, type SchemaVersion, schemaVersionOf } from '../model/editions.js';
import { at } from '../places.js';
import type { Report } from '../report.js';
import { checkDocument } from './check-document.js';
import type { Document } from './documents.js';
import type { Imported, Reader } from './reader.js';
import {
  IMPORT_MEMBERS,
  type ImportRequest,
  importsOf,
  importsOfFaulty,
  type SuppliedFiles,
} from './references.js';
import { identityOf } from './uris.js';

/** One file in the chain of imports from the main devfile to the file being read. */
interface Link extends Pick<Imported, 'label' | 'identity'> {
  version?: SchemaVersion;
}

/** Follows parents and plugins. A method returns undefined when an error makes it impossible to continue. */
export class ImportResolver {
  /** Whether any parent or plugin was imported. */
  hasInherited = false;

  constructor(
    private readonly reader: Reader,
    private readonly report: Report,
  ) {}

  async resolveMain(main: Document, supplied: SuppliedFiles): Promise<Devfile | undefined> {
    const imported = { ...main, label: 'main devfile', identity: identityOf(main.location) };
    return (await this.#resolve(imported, [], supplied)) as Devfile | undefined;
  }

  async #resolve(
    file: Imported,
    above: readonly Link[],
    supplied: SuppliedFiles = {},
  ): Promise<Content | undefined> {
    const version = schemaVersionOf(file.value.schemaVersion);
    const chain = [...above, { label: file.label, identity: file.identity, version }];
    const check = checkDocument(file);
    this.report.addAll(check.problems);
    if (check.hasErrors) {
      const reachable = importsOfFaulty(file.value, version ?? LATEST_VERSION, supplied);
      for (const one of reachable) await this.#inherit(one, chain);
      return undefined;
    }
    const request = importsOf(file.value, supplied);
    const inherited: Inherited[] = [];
    for (const one of request) {
      const content = await this.#inherit(one, chain);
      if (content) inherited.push({ kind: one.kind, content });
    }
    return inherited.length === request.length ? mergeContent(file.value, inherited, this.report) : undefined;
  }

  async #inherit(
    { kind, reference = {}, supplied }: ImportRequest,
    chain: readonly Link[],
  ): Promise<Content | undefined> {
    const member = IMPORT_MEMBERS.find((name) => name in reference);
    const where = (): Origin | undefined => at(reference, member);
    warnOfIdleFields(reference, this.report);
    const file = supplied
      ? standIn(supplied)
      : await this.report.following(where, () => this.reader.import(reference));
    if (!file) return undefined;
    if (chain.some((link) => link.identity === file.identity)) {
      const message = `The imports form a cycle: ${[...chain, file].map((link) => link.label).join(' → ')}.`;
      this.report.error('import-cycle', { message, at: where(), next: 'Remove one of these references.' });
      return undefined;
    }
    this.#checkVersions(file, kind, chain, where);
    const content = await this.#resolve(file, chain);
    if (!content) return undefined;
    this.hasInherited = true;
    applyOverrides(content, reference, kind, this.report);
    recordSources(content, reference, {
      importedFrom: file.label,
      overrideKey: `api.devfile.io/${kind}-override-from`,
      overriddenIn: chain.at(-1)?.label ?? '',
    });
    return content;
  }

  #checkVersions(
    file: Imported,
    kind: ImportKind,
    chain: readonly Link[],
    where: () => Origin | undefined,
  ): void {
    const theirs = schemaVersionOf(file.value.schemaVersion);
    const ours = chain.findLast((link) => link.version)?.version;
    if (!theirs || !ours || !isNewer(theirs, ours)) return;
    this.report.error('newer-import', {
      message: `The ${kind} (${file.label}) has schemaVersion ${theirs}, which is newer than its child's ${ours}.`,
      at: where() ?? at(file.value, 'schemaVersion'),
      next: `Set the child's schemaVersion to ${theirs} or later.`,
    });
  }
}

function warnOfIdleFields(reference: Import, report: Report): void {
  if (reference.id !== undefined) return;
  for (const name of Object.keys(importParts.fields).filter((name) => name in reference)) {
    report.warn('no-effect', {
      message: `${name} has no effect without an id.`,
      at: at(reference, name, 'key'),
      next: 'Remove it, or name a stack in a registry by its id.',
    });
  }
}

function standIn(document: Document): Imported {
  const { location } = document;
  const identity = identityOf(location);
  return { ...document, identity, label: `uri: ${location.kind === 'file' ? location.name : identity}` };
}

/** Writes the source attributes that other devfile tools read. */
function recordSources(
  content: Content,
  overrides: DataMap,
  labels: { importedFrom: string; overrideKey: string; overriddenIn: string },
): void {
  for (const section of LIST_SECTIONS) {
    if (section.name === 'dependentProjects') continue;
    const overridden = new Set(itemsIn(overrides, section).map((item) => item[section.key]));
    for (const item of itemsIn(content, section)) {
      annotate(item, 'api.devfile.io/imported-from', labels.importedFrom);
      if (overridden.has(item[section.key])) annotate(item, labels.overrideKey, labels.overriddenIn);
    }
  }
}
