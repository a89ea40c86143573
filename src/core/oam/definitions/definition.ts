import type { CueProgram } from '../../cue/types.js';
import type { DataMap } from '../../objects/data.js';
import type { Origin } from '../../objects/origin.js';

export const DEFINITION_KINDS = ['component', 'trait', 'policy'] as const;

export type DefinitionKind = (typeof DEFINITION_KINDS)[number];

/** A component, trait or policy type, whether it was a `.cue` file or an object. */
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
  readonly source: 'built-in' | 'cluster' | 'user';
  readonly origin: Origin;
  /** Throws a `UserError` if the definition is faulty. */
  readonly parse: () => Definition;
}
