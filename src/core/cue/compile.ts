import { getOwn } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import { Conjunct, Environment } from './eval/conjunct.js';
import { expand } from './eval/expand.js';
import { Run } from './eval/run.js';
import { Vertex } from './eval/vertex.js';
import { unsupportedError } from './limits.js';
import type { Declaration, Field, File, Struct } from './syntax/ast.js';
import { tokenize } from './syntax/lexer.js';
import { parseFile } from './syntax/parse-declarations.js';
import { parseWhole } from './syntax/parse-expressions.js';
import { type FreeName, resolveNames } from './syntax/scope.js';
import { originOf } from './syntax/source.js';
import type { CompileOptions, CueInputs, CueProgram, CueValue } from './types.js';
import { VertexValue } from './value.js';
import { isRegular, keyOfName, nameOf } from './values/keys.js';

/** Parses a CUE file. Throws a `UserError` for a syntax error. */
export function compileCue(text: string, options: CompileOptions = {}): CueProgram {
  const tokens = tokenize({ text, file: options.file, offset: options.offset });
  return new Program(() => parseFile(tokens), options, 'file');
}

/** Parses one expression. Its value is that of the expression, with the inputs in scope. */
export function compileCueExpression(text: string, options: CompileOptions = {}): CueProgram {
  const tokens = tokenize({ text, file: options.file, offset: options.offset });
  const parse = (): File => ({
    imports: [],
    root: braces([{ kind: 'embedding', value: parseWhole(tokens) }]),
  });
  return new Program(parse, options, 'expression');
}

function braces(declarations: Declaration[]): Struct {
  return { kind: 'struct', at: declarations[0]?.at, declarations };
}

class Program implements CueProgram {
  private readonly file: File;
  private freeNames: FreeName[] | undefined;

  /** Resolving names writes to the tree, so each program made from the text has `parse` make it a new one. */
  constructor(
    private readonly parse: () => File,
    private readonly options: CompileOptions,
    private readonly form: 'file' | 'expression',
  ) {
    this.file = parse();
  }

  get labels(): string[] {
    const keys = this.file.root.declarations.flatMap((node) => (node.kind === 'field' ? [node.key] : []));
    return [...new Set(keys)].filter(isRegular).map(nameOf);
  }

  body(label: string): CueProgram | undefined {
    if (bodiesOf(this.file, label).length === 0) return undefined;
    const parseBody = (): File => {
      const file = this.parse();
      return { ...file, root: braces(bodiesOf(file, label).flatMap(({ declarations }) => declarations)) };
    };
    return new Program(parseBody, this.options, 'file');
  }

  textOf(...path: string[]): string | undefined {
    const imports = this.file.imports.map(({ name, path }) => `import ${name} ${JSON.stringify(path)}`);
    const values = fieldsAt(this.file.root, path).map(({ at, span }) => at?.source.text.slice(...span));
    return values.length > 0 ? [...imports, ...values].join('\n') : undefined;
  }

  evaluate(inputs: CueInputs = {}): CueValue {
    const packages = new Map<string, Vertex | undefined>();
    const run = new Run((path) => {
      if (!packages.has(path)) {
        const program = this.options.packages?.(path);
        packages.set(path, program instanceof Program ? program.instantiate(run, {}) : undefined);
      }
      return packages.get(path);
    });
    return new VertexValue(this.instantiate(run, inputs));
  }

  private instantiate(run: Run, inputs: CueInputs): Vertex {
    this.checkNames(inputs);
    const root = new Vertex(run);
    const outside = new Environment(undefined, root);
    const [first] = this.file.root.declarations;
    const data = new Conjunct({ kind: 'data', data: inputs }, outside);
    if (this.form === 'expression' && first?.kind === 'embedding') {
      root.conjuncts.push(data);
      expand(root);
      return Vertex.of(first.value, outside);
    }
    root.conjuncts.push(new Conjunct(this.file.root, outside));
    if (Object.keys(inputs).length > 0) root.conjuncts.push(data);
    return root;
  }

  private checkNames(inputs: CueInputs): void {
    this.freeNames ??= resolveNames(this.file);
    const unknown = this.freeNames.find(({ use }) => getOwn(inputs, use.name) === undefined);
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

function bodiesOf({ root }: File, label: string): Struct[] {
  return fieldsAt(root, [label]).flatMap(({ value }) => (value.kind === 'struct' ? [value] : []));
}

/** The declarations that the text itself has at a path, with no reference followed. */
function fieldsAt({ declarations }: Struct, [label = '', ...rest]: readonly string[]): Field[] {
  const fields = declarations
    .filter((node) => node.kind === 'field')
    .filter(({ key }) => key === keyOfName(label));
  if (rest.length === 0) return fields;
  return fields.flatMap(({ value }) => (value.kind === 'struct' ? fieldsAt(value, rest) : []));
}
