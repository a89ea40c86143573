import type { CueProgram } from '../../cue/types.js';
import type { DataMap } from '../../objects/data.js';
import type { Origin } from '../../objects/origin.js';

export const DEFINITION_KINDS = ['component', 'trait', 'policy', 'workflow-step'] as const;

export type DefinitionKind = (typeof DEFINITION_KINDS)[number];

/** Gives a definition its version, where its `spec` states none. */
export const REVISION_ANNOTATION = 'definitionrevision.oam.dev/name';

/** A component, trait, policy or step type, whether it was a `.cue` file or an object. */
export interface Definition {
  readonly name: string;
  readonly kind: DefinitionKind;
  readonly origin: Origin;
  readonly description: string;
  readonly annotations: DataMap;
  /** The `spec` of the object form, which the `.cue` form calls `attributes`. */
  readonly spec: DataMap;
  /** Absent for a Terraform component, and for a type that only a controller understands. */
  readonly template?: CueProgram;
}

/** A definition that is known by name, and has not been parsed. */
export interface DefinitionEntry {
  readonly name: string;
  readonly kind: DefinitionKind;
  /** What follows `@v` in a type that asks for this entry, such as `2` or `1.2.0`. */
  readonly version?: string;
  /** It comes from a DefinitionRevision, so only a type with a version can name it. */
  readonly isRevision?: boolean;
  readonly source: 'built-in' | 'cluster' | 'user';
  readonly origin: Origin;
  /** Throws a `UserError` if the definition is faulty. */
  readonly parse: () => Definition;
}
