import type { FieldPath, Origin } from '../objects/origin.js';
import { Conjunct, Environment } from './eval/conjunct.js';
import { undeclaredField } from './eval/expressions/lookup.js';
import { faultOf, read } from './eval/read.js';
import { describe } from './eval/results/describe.js';
import { collectConflicts, exportData, type PlacedFault } from './eval/results/export.js';
import { reportFault } from './eval/results/report.js';
import { NestedData } from './eval/unify/data.js';
import { patternConjunct } from './eval/unify/structs.js';
import { Vertex } from './eval/vertex.js';
import { originOf } from './syntax/source.js';
import type { CueChild, CueFault, CueField, CueValue } from './types.js';
import { isDefinition, isRegular, keyOfIdentifier, keyOfName, nameOf } from './values/keys.js';
import { kindNames } from './values/kinds.js';

/** The view of a vertex from outside the evaluator. */
export class VertexValue implements CueValue {
  constructor(private readonly vertex: Vertex) {}

  private get chosen(): Vertex {
    return this.vertex.run.guard(() => read(this.vertex));
  }

  /** Nothing can be read from an unresolved disjunction, not even the fields that all its alternatives share. */
  private get parts(): Pick<Vertex, 'struct' | 'list'> {
    const { chosen } = this;
    return chosen.alternatives ? { struct: undefined, list: undefined } : chosen;
  }

  get kind(): CueValue['kind'] {
    const { chosen } = this;
    if (chosen.conflict) return 'conflict';
    if (chosen.alternatives) return 'incomplete';
    if (chosen.isStruct) return 'struct';
    if (faultOf(chosen) || (chosen.atom === undefined && !chosen.list)) return 'incomplete';
    return kindNames(chosen.kinds)[0] ?? 'incomplete';
  }

  get path(): FieldPath {
    return this.vertex.path;
  }

  get at(): Origin | undefined {
    const first = this.vertex.conjuncts.find(({ term }) => term.at);
    return originOf(first?.declaration?.at ?? first?.term.at);
  }

  get comments(): string[] {
    const { conjuncts } = this.vertex;
    return [...new Set(conjuncts.map(({ declaration }) => declaration))].flatMap(
      (field) => field?.comments ?? [],
    );
  }

  get hasDefault(): boolean {
    const alternatives = this.disjuncts();
    return alternatives.length > 1 && alternatives.some(({ isDefault }) => isDefault);
  }

  get hasEllipsis(): boolean {
    const { list, struct } = this.parts;
    return list?.isOpen ?? Boolean(struct?.ellipses.length);
  }

  get(...path: FieldPath): CueValue | undefined {
    const [step, ...rest] = path;
    if (step === undefined) return this;
    const { list, struct } = this.parts;
    const child = typeof step === 'number' ? list?.items[step] : struct?.fields.get(keyOfName(step));
    return child?.presence === 'regular' ? new VertexValue(child).get(...rest) : undefined;
  }

  fields(): CueField[] {
    return this.declaredFields().filter(({ presence }) => presence === 'regular');
  }

  declaredFields(): CueField[] {
    return [...(this.parts.struct?.fields ?? [])]
      .filter(([key]) => isRegular(key))
      .map(([key, field]) => ({
        name: nameOf(key),
        presence: field.presence,
        value: new VertexValue(field),
      }));
  }

  patterns(): { label: CueValue; value: CueValue }[] {
    return (this.parts.struct?.patterns ?? []).map((pattern) => ({
      label: new VertexValue(pattern.label),
      value: this.detached([patternConjunct(pattern)]),
    }));
  }

  items(): CueValue[] {
    return (this.parts.list?.items ?? []).map((item) => new VertexValue(item));
  }

  children(): CueChild[] {
    const { list, struct } = this.parts;
    const fields = [...(struct?.fields ?? [])].filter(
      ([key, { presence }]) => presence === 'regular' && !isDefinition(key),
    );
    return [...fields, ...(list?.items.entries() ?? [])].map(([key, child]) => ({
      key,
      value: new VertexValue(child),
      attributes: child.conjuncts.flatMap(({ declaration }) => declaration?.attributes ?? []),
    }));
  }

  definition(name: string): CueValue | undefined {
    const field = this.parts.struct?.fields.get(keyOfIdentifier(name));
    return field && new VertexValue(field);
  }

  constraintFor(name?: string): CueValue | undefined {
    const { list, struct } = this.parts;
    if (list) return list.isOpen ? this.detached(list.rests) : undefined;
    if (!struct || name === undefined) return undefined;
    const field = this.vertex.run.guard(() => undeclaredField(this.chosen, keyOfName(name)));
    return field.conjuncts.length > 0 || this.hasEllipsis ? new VertexValue(field) : undefined;
  }

  disjuncts(): { value: CueValue; isDefault: boolean }[] {
    const { chosen, vertex } = this;
    if (chosen.conflict || !vertex.alternatives) return [{ value: this, isDefault: false }];
    return vertex.alternatives.map(({ value, isDefault }) => ({ value: new VertexValue(value), isDefault }));
  }

  describe(): string {
    return this.vertex.run.guard(() => describe(this.vertex));
  }

  unify(other: unknown): CueValue {
    const { run, parent, label, conjuncts, choices } = this.vertex;
    const both = new Vertex(run, parent, label);
    const data = new Conjunct({ kind: 'data', data: other }, new Environment(undefined, both));
    both.conjuncts = [...conjuncts, ...(other instanceof VertexValue ? other.vertex.conjuncts : [data])];
    both.choices = choices;
    return new VertexValue(both);
  }

  fill(keys: readonly CueChild['key'][], data: unknown): CueValue {
    return this.unify(keys.reduceRight((inner, key) => new NestedData(key, inner), data));
  }

  undecided(): CueFault | undefined {
    const fault = this.chosen.incomplete;
    return fault && reportFault({ vertex: this.vertex, fault });
  }

  conflicts(): CueFault[] {
    const found: PlacedFault[] = [];
    this.vertex.run.guard(() => collectConflicts(this.vertex, found));
    return found.map(reportFault);
  }

  export(): ReturnType<CueValue['export']> {
    const found: PlacedFault[] = [];
    const data = this.vertex.run.guard(() => exportData(this.vertex, found));
    return found.length === 0 ? { ok: true, data } : { ok: false, faults: found.map(reportFault) };
  }

  private detached(conjuncts: readonly Conjunct[]): CueValue {
    return new VertexValue(this.vertex.detached(conjuncts));
  }
}
