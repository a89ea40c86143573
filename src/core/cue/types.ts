import type { FieldPath, Origin } from '../objects/origin.js';

export interface CompileOptions {
  file?: string;
  /** Where the text begins in `file`, for CUE inside YAML: its first line, and the indentation of each line. */
  offset?: { line: number; indent: number };
  /** Gives a package from outside the standard library, which needs to declare only the member asked for. */
  packages?: (importPath: string, member: string) => CueProgram | undefined;
}

/** Top-level fields to unify with a program. Their names are in scope, as if they were appended to its text. */
export type CueInputs = Readonly<Record<string, unknown>>;

/** In data, it stands for `_`: a value of which nothing is known. */
export const ANY_VALUE = Symbol('_');

/** A use of `package.Member` in the text, whether or not evaluation reaches it. */
export interface ImportedMember {
  path: string;
  member: string;
  at?: Origin;
}

/** Parsed CUE. Names and imports are resolved at the first evaluation, and only for the part in use. */
export interface CueProgram {
  /** The regular top-level fields that the text declares, in order. */
  readonly labels: readonly string[];
  readonly importedMembers: readonly ImportedMember[];
  /**
   * Nothing is computed until the value is read. Inputs are JSON data, in the order of their keys. A `Map`
   * may stand for an object, and a function for a part that is costly and seldom read.
   * Throws a `UserError` for an unknown name or import. This and any later read of the value throw one
   * for an unsupported feature and for passing a limit.
   */
  evaluate(inputs?: CueInputs): CueValue;
}

/** A file that is never evaluated as a whole, such as a definition with its header and its template. */
export interface CueSections {
  readonly labels: readonly string[];
  /** The braces of a top-level field as a program, with the file's imports. */
  body(label: string): CueProgram | undefined;
  /** The value of a field as it is written, as the text of a file with the same imports. */
  textOf(...path: string[]): string | undefined;
}

export type ConcreteKind = 'null' | 'bool' | 'int' | 'float' | 'string' | 'bytes' | 'list' | 'struct';

export interface CueFault {
  /** A conflict is final. An incomplete value might be completed by more input. */
  kind: 'conflict' | 'incomplete';
  reason:
    | 'mismatch' // two values that exclude each other
    | 'not-allowed' // a field that a closed struct does not have
    | 'not-concrete' // only a type or an open choice
    | 'absent' // a reference to a field that is not there
    | 'cycle'
    | 'invalid'; // any other failed operation
  /** The value that failed. */
  path: FieldPath;
  /** The value that it failed for, when that is another one: `parameter.image` for `output.image`. */
  cause?: FieldPath;
  message: string;
  at?: Origin;
}

export interface CueField {
  name: string;
  /** `x?:` is optional, and `x!:` is required until it is given. */
  presence: 'regular' | 'optional' | 'required';
  value: CueValue;
}

/** A regular field, a hidden field or a list item. */
export interface CueChild {
  /** The key by which `fill` finds it. For a hidden field, this differs from its name. */
  key: string | number;
  value: CueValue;
  /** As written after the field, such as `@step(1)`. */
  attributes: string[];
}

/** A lazily evaluated value. Where it is a disjunction, reading it reads its default. */
export interface CueValue {
  /** `incomplete` is a type, an open choice or a failed lookup. A struct may have faults in its fields. */
  readonly kind: ConcreteKind | 'incomplete' | 'conflict';
  readonly path: FieldPath;
  /** Where it is first declared in CUE text. */
  readonly at: Origin | undefined;
  /** The comment lines above each declaration of this field, without the slashes. */
  readonly comments: readonly string[];
  /** Whether it is a disjunction with a default, so that unification could still choose another value. */
  readonly hasDefault: boolean;
  /** Whether a list takes more items, or a struct has `...`. */
  readonly hasEllipsis: boolean;

  /** A regular field or list item below this value. Names that begin with `#` or `_` are plain names too. */
  get(...path: FieldPath): CueValue | undefined;
  /** The regular fields in order, even if a comprehension beside them is incomplete. */
  fields(): CueField[];
  /** The regular, optional and required fields, without hidden fields and definitions. */
  declaredFields(): CueField[];
  /** Each `[label]: value` of a struct. */
  patterns(): { label: CueValue; value: CueValue }[];
  items(): CueValue[];
  /** The regular and hidden fields of a struct, or the items of a list. */
  children(): CueChild[];
  /** The definition of this name, such as `#do`, in a struct. */
  definition(name: string): CueValue | undefined;
  /** What the ellipsis and patterns of a list or struct demand of a further item, or of a field of this name. */
  constraintFor(name?: string): CueValue | undefined;
  /** The alternatives that are left of a disjunction. For any other value, that value alone. */
  disjuncts(): { value: CueValue; isDefault: boolean }[];
  /** One line of CUE text, such as `*"TCP" | "UDP"`, `[...string]` or `{...}`. */
  describe(): string;
  /** Both values at once. A `CueValue` keeps its defaults and closedness; anything else is JSON data. */
  unify(other: unknown): CueValue;
  /** This value with data unified into the descendant that these keys of `children` lead to. */
  fill(keys: readonly CueChild['key'][], data: unknown): CueValue;

  /** Why a condition or loop directly in this struct could not be decided, and so added no fields. */
  undecided(): CueFault | undefined;
  /** Every conflict at or below this value, in hidden fields and definitions too. */
  conflicts(): CueFault[];
  /** Plain data with defaults chosen, or everything that prevents it. */
  export(): { ok: true; data: unknown } | { ok: false; faults: CueFault[] };
}
