import { ExpressionProgram, Program, topLevelLabels } from './program.js';
import type { Field, Struct } from './syntax/ast.js';
import { tokenize } from './syntax/lexer.js';
import { parseExpressionFile, parseFile } from './syntax/parse-declarations.js';
import { resolveNames } from './syntax/scope.js';
import type { CompileOptions, CueProgram, CueSections } from './types.js';
import { keyOfName } from './values/keys.js';

/** Parses a CUE file. Like the others, it throws a `UserError` for a syntax error. */
export function compileCue(text: string, options: CompileOptions = {}): CueProgram {
  return new Program(parseFile(tokenize({ ...options, text })), options);
}

/** Parses one expression. Its value is that of the expression, with the inputs in scope. */
export function compileCueExpression(text: string): CueProgram {
  return new ExpressionProgram(parseExpressionFile(tokenize({ text })));
}

/** The paths into its inputs that an expression spells out, such as `['status', 'build', 'failed']`. */
export function inputPathsOf(text: string): string[][] {
  const file = parseExpressionFile(tokenize({ text }));
  return resolveNames(file).free.flatMap(({ use, selections }) => {
    return selections.map((selected) => [use.name, ...selected]);
  });
}

/** Parses a CUE file whose top-level fields are each a program of their own. */
export function compileCueSections(text: string, options: CompileOptions = {}): CueSections {
  const { imports, root } = parseFile(tokenize({ ...options, text }));
  return {
    labels: topLevelLabels(root),
    body(label) {
      const bodies = fieldsAt(root, [label]).flatMap(({ value }) => (value.kind === 'struct' ? [value] : []));
      if (bodies.length === 0) return undefined;
      const declarations = bodies.flatMap((body) => body.declarations);
      return new Program(
        { imports, root: { kind: 'struct', at: declarations[0]?.at, declarations } },
        options,
      );
    },
    textOf(...path) {
      const header = imports.map((entry) => `import ${entry.name} ${JSON.stringify(entry.path)}`);
      const values = fieldsAt(root, path).map(({ span }) => text.slice(...span));
      return values.length > 0 ? [...header, ...values].join('\n') : undefined;
    },
  };
}

/** The declarations that the text itself has at a path, with no reference followed. */
function fieldsAt({ declarations }: Struct, [label = '', ...rest]: readonly string[]): Field[] {
  const fields = declarations
    .filter((node) => node.kind === 'field')
    .filter(({ key }) => key === keyOfName(label));
  if (rest.length === 0) return fields;
  return fields.flatMap(({ value }) => (value.kind === 'struct' ? fieldsAt(value, rest) : []));
}
