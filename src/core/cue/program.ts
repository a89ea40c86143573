import { memoised } from '../objects/collections.js';
import { getOwn } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import { Conjunct, Environment } from './eval/conjunct.js';
import { expand } from './eval/expand.js';
import { Run } from './eval/run.js';
import { Vertex } from './eval/vertex.js';
import { unsupportedError } from './limits.js';
import type { Expression, ExpressionFile, File, Struct } from './syntax/ast.js';
import { type OutsideNames, resolveNames } from './syntax/scope.js';
import { originOf } from './syntax/source.js';
import type { CompileOptions, CueInputs, CueProgram, CueValue, ImportedMember } from './types.js';
import { isRegular, nameOf } from './values/keys.js';
import { VertexValue } from './vertex-value.js';

export function topLevelLabels({ declarations }: Struct): string[] {
  const keys = declarations.flatMap((node) => (node.kind === 'field' ? [node.key] : []));
  return [...new Set(keys)].filter(isRegular).map(nameOf);
}

/** A syntax tree that can be evaluated any number of times. */
export class Program implements CueProgram {
  private resolved: OutsideNames | undefined;

  constructor(
    private readonly file: File,
    private readonly options: CompileOptions,
  ) {}

  get labels(): string[] {
    return topLevelLabels(this.file.root);
  }

  get importedMembers(): ImportedMember[] {
    return this.outsideNames.imported;
  }

  private get outsideNames(): OutsideNames {
    this.resolved ??= resolveNames(this.file);
    return this.resolved;
  }

  evaluate(inputs: CueInputs = {}): CueValue {
    const instanceOf = memoised((program: Program) => program.instantiate(run, {}));
    const run: Run = new Run((path, member) => {
      const program = this.options.packages?.(path, member);
      return program instanceof Program ? instanceOf(program) : undefined;
    });
    return new VertexValue(this.instantiate(run, inputs));
  }

  private instantiate(run: Run, inputs: CueInputs): Vertex {
    this.checkNames(inputs);
    return this.resultIn(new Environment(undefined, new Vertex(run)), inputs);
  }

  protected resultIn(outside: Environment, inputs: CueInputs): Vertex {
    const root = outside.vertex;
    root.conjuncts.push(new Conjunct(this.file.root, outside));
    if (Object.keys(inputs).length > 0)
      root.conjuncts.push(new Conjunct({ kind: 'data', data: inputs }, outside));
    return root;
  }

  private checkNames(inputs: CueInputs): void {
    const unknown = this.outsideNames.free.find(({ use }) => getOwn(inputs, use.name) === undefined);
    if (!unknown) return;
    const { name, at } = unknown.use;
    // It is predeclared in CUE, so "not declared" would mislead.
    if (name === 'self') throw unsupportedError(name, originOf(at));
    throw new UserError(`"${name}" is not declared.`, {
      code: 'cue/unknown-name',
      at: originOf(at),
      next: unknown.suggestion() ?? 'Declare it in these braces or in braces around them, or import it.',
    });
  }
}

/** The inputs are in scope, but are no part of the value, which may be a scalar. */
export class ExpressionProgram extends Program {
  private readonly expression: Expression;

  constructor(file: ExpressionFile) {
    super(file, {});
    this.expression = file.value;
  }

  protected override resultIn(outside: Environment, inputs: CueInputs): Vertex {
    outside.vertex.conjuncts.push(new Conjunct({ kind: 'data', data: inputs }, outside));
    expand(outside.vertex);
    return Vertex.of(this.expression, outside);
  }
}
