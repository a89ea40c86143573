import { type Problem, UserError } from '../../objects/errors.js';
import { describeOrigin } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Usage } from '../application/model.js';
import { builtInEntries } from './built-in.js';
import {
  DEFINITION_KINDS,
  type Definition,
  type DefinitionEntry,
  type DefinitionKind,
} from './definition.js';
import { chooseVersion, parseType, revisionName } from './versions.js';

/** Keelson does the work of these types in code. KubeVela's definitions of them need its controller. */
const IRREPLACEABLE = new Set([
  'component/helmchart',
  'component/ref-objects',
  'workflow-step/apply-application',
  'workflow-step/apply-application-in-parallel',
  'workflow-step/apply-component',
  'workflow-step/apply-object',
  'workflow-step/apply-remaining',
  'workflow-step/depends-on-app',
  'workflow-step/deploy',
  'workflow-step/deploy2env',
  'workflow-step/step-group',
  'workflow-step/suspend',
]);

/** The built-in definitions and any others. Each is parsed when first used, and only once. */
export class Catalog {
  readonly #builtIn = builtInEntries();
  readonly #entries = new Map<string, DefinitionEntry>();
  readonly #versioned: DefinitionEntry[];
  readonly #parsed = new Map<DefinitionEntry, Definition | UserError>();
  /** For a definition that the user gave twice, the one that it replaced. */
  readonly #shadowed = new Map<DefinitionEntry, DefinitionEntry>();

  /** For an irreplaceable type, the definition that the user gave for it. */
  readonly #ignored = new Map<DefinitionEntry, DefinitionEntry>();

  /** Of two entries with one name, the later wins. */
  constructor(added: readonly DefinitionEntry[] = []) {
    this.#versioned = added.filter((entry) => entry.version !== undefined && !isIrreplaceable(entry));
    for (const entry of [...this.#builtIn, ...added.filter(({ isRevision }) => !isRevision)]) {
      const earlier = this.find(entry.kind, entry.name);
      if (earlier && isIrreplaceable(entry)) {
        if (entry.source === 'user') this.#ignored.set(earlier, entry);
        continue;
      }
      if (earlier?.source === 'user' && earlier.version === entry.version) this.#shadowed.set(entry, earlier);
      this.#entries.set(`${entry.kind}/${entry.name}`, entry);
    }
  }

  get entries(): DefinitionEntry[] {
    return [...this.#entries.values()];
  }

  /** The type may name a version, as `webservice@v1` does. */
  find(kind: DefinitionKind, type: string, { autoUpdate = false } = {}): DefinitionEntry | undefined {
    const { name, version } = parseType(type);
    const current = this.#entries.get(`${kind}/${name}`);
    if (version === undefined) return current;
    // On a fresh install, KubeVela makes revision 1 of each definition that states no version.
    const fresh = version === '1' && current?.version === undefined ? current : undefined;
    return chooseVersion(this.#versionsOf(kind, name), version, autoUpdate) ?? fresh;
  }

  #versionsOf(kind: DefinitionKind | undefined, name: string): DefinitionEntry[] {
    return this.#versioned.filter((entry) => entry.name === name && (!kind || entry.kind === kind));
  }

  /** Also true where the user's own definition has replaced it. */
  isBuiltIn(kind: DefinitionKind, name: string): boolean {
    return this.#builtIn.some((entry) => entry.kind === kind && entry.name === name);
  }

  /** Lists the definitions of one kind, or of every kind if none is given. */
  names(kind?: DefinitionKind): string[] {
    return this.entries.filter((entry) => !kind || entry.kind === kind).map(({ name }) => name);
  }

  /** Throws a `UserError` for a faulty definition. */
  parse(entry: DefinitionEntry): Definition {
    const result = this.#parsed.get(entry) ?? tryParse(entry);
    this.#parsed.set(entry, result);
    if (result instanceof UserError) throw result;
    return result;
  }

  /** The definition of a type that an app uses, or undefined with the reason added to `problems`. */
  resolve(
    kind: DefinitionKind,
    usage: Usage,
    problems: Problem[],
    { autoUpdate = false } = {},
  ): Definition | undefined {
    // A missing type was reported when the app was read.
    if (usage.type === '') return undefined;
    const entry = this.find(kind, usage.type, { autoUpdate });
    if (!entry) {
      problems.push({ ...this.unknownType(kind, usage.type), at: usage.locate(['type']) });
      return undefined;
    }
    const shadowed = this.#shadowed.get(entry);
    if (shadowed) problems.push(definedTwice(entry, shadowed));
    const ignored = this.#ignored.get(entry);
    if (ignored) problems.push(notReplaced(ignored));
    try {
      return this.parse(entry);
    } catch (error) {
      problems.push(cannotRun(entry, usage, error));
      return undefined;
    }
  }

  unknownType(kind: DefinitionKind | undefined, type: string): Problem {
    const message = `There is no ${kind ? `${kind} type` : 'type'} "${type}".`;
    return { severity: 'error', code: 'oam/unknown-type', message, next: this.#adviceFor(kind, type) };
  }

  #adviceFor(kind: DefinitionKind | undefined, type: string): string {
    const { name, version } = parseType(type);
    if (version && this.names(kind).includes(name)) {
      const known = new Set([
        name,
        ...this.#versionsOf(kind, name).map((entry) => `${name}@v${entry.version}`),
      ]);
      return `Write ${[...known].join(' or ')}, or add the DefinitionRevision "${revisionName(type)}" with --definitions.`;
    }
    const other = DEFINITION_KINDS.find((candidate) => this.find(candidate, type));
    if (other) return `"${type}" is a ${other} type.`;
    return (
      didYouMean(type, this.names(kind)) ??
      'See the known types with `keelson def list`, or add your own with --definitions.'
    );
  }
}

function isIrreplaceable({ kind, name }: DefinitionEntry): boolean {
  return IRREPLACEABLE.has(`${kind}/${name}`);
}

function tryParse(entry: DefinitionEntry): Definition | UserError {
  try {
    return entry.parse();
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** A fault of a definition, reported where the app uses it. Any other error is thrown again. */
export function cannotRun(definition: Definition | DefinitionEntry, usage: Usage, error: unknown): Problem {
  if (!(error instanceof UserError)) throw error;
  const place = describeOrigin(error.at ?? definition.origin);
  return {
    severity: 'error',
    code: 'oam/invalid-definition',
    message: `The ${definition.kind} type "${definition.name}" cannot run. ${place}: ${error.message}`,
    at: usage.locate(['type']),
    next: error.next ?? 'Correct the definition, or use another type.',
  };
}

function notReplaced({ kind, name, origin }: DefinitionEntry): Problem {
  return {
    severity: 'warning',
    code: 'oam/duplicate-definition',
    message: `Keelson uses its own ${kind} type "${name}", and not this one.`,
    at: origin,
    next: 'To use this one, give it another name.',
  };
}

function definedTwice(entry: DefinitionEntry, shadowed: DefinitionEntry): Problem {
  return {
    severity: 'warning',
    code: 'oam/duplicate-definition',
    message: `This ${entry.kind} type "${entry.name}" replaces the one in ${describeOrigin(shadowed.origin)}.`,
    at: entry.origin,
    next: 'Remove the one that you do not mean.',
  };
}
