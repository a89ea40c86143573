import { mixed } from './generate-mixed.js';
import type { Random } from './support.js';

/** Makers of random CUE programs, each about one part of the language. Many of the programs rightly fail. */
export const FAMILIES = { expressions, defaults, structs, closedness, templates, mixed };

function expressions(random: Random) {
  const deeper = <T>(depth: number, leaf: () => T, ...makers: (() => T)[]) =>
    depth === 0 ? leaf() : random.one(leaf, ...makers);
  const int = (depth: number): string =>
    deeper(
      depth,
      () => random.pick(['0', '1', '2', '7', '-3', '1Ki', '_n']),
      () => `(${int(depth - 1)} ${random.pick(['+', '-', '*'])} ${int(depth - 1)})`,
      () => `${random.pick(['div', 'mod', 'quo', 'rem'])}(${int(depth - 1)}, ${int(depth - 1)})`,
      () => `len(${random.one(text, list)})`,
      () => `[if ${bool(depth - 1)} {${int(depth - 1)}}, ${int(depth - 1)}][0]`,
    );
  const number = (depth: number): string =>
    deeper(
      depth,
      () => random.pick(['1.5', '0.10', '2.25', '3', '12.5e-1']),
      () => `(${number(depth - 1)} ${random.pick(['+', '*', '/'])} ${number(depth - 1)})`,
    );
  const text = (depth = 1): string =>
    deeper(
      depth,
      () => random.pick(['""', '"a"', '"a,b,,c"', '" é "', '"Ab/c.d"', '#"\\n"#', '_s']),
      () => `(${text(depth - 1)} + ${text(depth - 1)})`,
      () => `"<\\(${random.pick([int, number, bool, text])(depth - 1)})>"`,
      () => `strings.${random.pick(['ToUpper', 'ToLower', 'TrimSpace'])}(${text(depth - 1)})`,
      () => `strings.Replace(${text(depth - 1)}, ${text(0)}, "_", ${random.pick([-1, 0, 1, 2])})`,
      () =>
        `strings.Join(strings.SplitN(${text(depth - 1)}, ${random.pick(['","', '""'])}, ${random.below(4) - 1}), "|")`,
      () => `${random.pick(['json', 'yaml'])}.Marshal({k: ${text(depth - 1)}, l: ${list(depth - 1)}})`,
    );
  const bool = (depth: number): string =>
    deeper(
      depth,
      () => random.pick(['true', 'false', '(_p.x != _|_)', '(_p.y != _|_)']),
      () => `(${bool(depth - 1)} ${random.pick(['&&', '||', '=='])} !${bool(depth - 1)})`,
      () => `(${int(depth - 1)} ${random.pick(['<', '<=', '==', '!=', '>'])} ${number(depth - 1)})`,
      () => `(${text(depth - 1)} ${random.pick(['<', '==', '>='])} ${text(depth - 1)})`,
      () => `(${text(depth - 1)} =~ "^[a-z,]+$")`,
    );
  const list = (depth = 1): string =>
    deeper(
      depth,
      () => `[${random.several(0, 3, () => int(0)).join(', ')}]`,
      () => `[for i, v in ${list(depth - 1)} if v > ${int(0)} {v * i}]`,
      () => `list.Concat([${list(depth - 1)}, ${list(depth - 1)}])`,
      () => `list.Sort(${list(depth - 1)}, list.Descending)`,
    );
  return `import ("strings", "list", "encoding/json", "encoding/yaml")
_used: [strings.ToLower(""), list.Sum([]), json.Marshal(1), yaml.Marshal(1)]
_n: *4 | int, _s: *"s" | string, _p: {x?: int, y: 1}
out: [${[int, number, text, bool, list].map((make) => make(3)).join(',\n')}]`;
}

function defaults(random: Random) {
  const term = () => random.pick(['1', '2', '3', '"a"', 'int', 'int', '>1', '<3', 'string', 'null', '_']);
  const choice = () => {
    const terms = [...new Set([...random.shuffled(['1', '2', '3', '"a"']).slice(0, 2), term()])];
    const marked = random.below(3);
    const written = terms.map((text, index) => (index === marked && index < 2 ? `*${text}` : text));
    return random.shuffled(written).join(' | ');
  };
  const value = (names: string[]) => random.one(choice, choice, term, ...names.map((name) => () => name));
  // Where nested defaults meet further ones, or three defaults meet, the cue program departs from its specification.
  const nested = () => [`${random.pick(['_a', '*_a', '_b'])} | ${term()}`];
  const flat = () => [...random.several(1, 2, () => value(['_a', '_b'])), ...random.several(0, 1, term)];
  const conjuncts = random.one(nested, flat);
  return `_a: ${choice()}\n_b: ${choice()}\n${conjuncts.map((conjunct) => `out: ${conjunct}`).join('\n')}`;
}

/** Each label has its own type and value, so that conflicts are common but not the rule. */
function fields(random: Random, depth: number, isData: boolean): string[] {
  const scalar = (value: string, type: string) =>
    isData
      ? random.pick([value, value, value, '9'])
      : random.pick([value, type, `*${value} | ${type}`, `*${value} | ${type}`]);
  const inner = () => `{${fields(random, depth - 1, isData).join(', ')}}`;
  const mark = () => (isData ? '' : random.pick(['', '', '?', '?', '!']));
  return random.several(0, 3, () =>
    random.one(
      () => `a${mark()}: ${scalar('1', 'int')}`,
      () => `b${mark()}: ${scalar('"b"', 'string')}`,
      () => `c${mark()}: ${scalar('true', 'bool')}`,
      () => (depth > 0 ? `s${mark()}: ${inner()}` : '_h: 1'),
      () => (depth > 0 ? `l${mark()}: [${isData ? '' : '...'}${inner()}]` : '_h: 1'),
    ),
  );
}

function structs(random: Random) {
  const shape = (tag: string) => `{${[`t: "${tag}"`, ...fields(random, 1, false)].join(', ')}}`;
  const wrap = (text: string) => random.pick([text, text, `close(${text})`]);
  const marked = random.below(4);
  const shapes = ['x', 'y', 'z'].map((tag, index) => `${index === marked ? '*' : ''}${wrap(shape(tag))}`);
  const data = [...fields(random, 1, true), ...random.several(0, 1, () => `t: "${random.pick(['x', 'y'])}"`)];
  return `out: ${shapes.join(' | ')}\nout: {${data.join(', ')}}`;
}

function closedness(random: Random) {
  const braces = (names: string[]) => {
    const extras = random.several(0, 1, () =>
      random.one(
        () => '[=~"^[ab]"]: _',
        () => `if true {${fields(random, 1, true).join(', ')}}`,
        ...names.flatMap((name) => [() => name, () => name, () => `s: ${name}`]),
      ),
    );
    const declarations = [...fields(random, 1, false), ...extras, ...random.pick([[], [], [], ['...']])];
    return `{${declarations.join(', ').replaceAll('!:', '?:')}}`;
  };
  // In the cue program, `close` around an embedded definition may open what the definition closed.
  const closed = `close(${braces([])})`;
  const schema = random.pick(['#A', '#B', '#B', '_c', closed, '#A & #B', '{#A, #B}']);
  return `#A: ${braces([])}\n#B: ${braces(['#A'])}\n_c: ${braces(['#A', '#B'])}
_v: ${schema} & {${fields(random, 1, true).join(', ')}}
out: true`;
}

/** Programs shaped like definitions: a schema, input, and output under guards in any order. */
function templates(random: Random) {
  const schema = [
    'name: *"web" | string',
    'port?: int & >0',
    'debug: *false | bool',
    'labels?: [string]: string',
    'env: [...{name: string, value: *name | string}]',
    'probe?: {path: *"/" | string, port?: int}',
  ];
  const inputs = [
    'name: "api"',
    'port: 80',
    'debug: true',
    'labels: {a: "1", b: "2"}',
    'env: [{name: "A"}, {name: "B", value: "b"}]',
    'probe: {}',
    'probe: port: 81',
  ];
  const guard = () =>
    random.pick([
      'parameter.port != _|_',
      'parameter["labels"] == _|_',
      'parameter.debug',
      '!parameter.debug',
      'len(parameter.env) > 1',
      'parameter.probe.port != _|_',
      'spec.early != _|_',
      'spec.count > 1',
      'true',
    ]);
  const statement = (depth: number): string =>
    random
      .one(
        () => `spec: f${random.below(3)}: parameter.name`,
        () => 'spec: title: "\\(parameter.name)-\\(spec.count)"',
        () => 'if parameter.port != _|_ {spec: port: parameter.port + 1}',
        () => 'if parameter.labels != _|_ for k, v in parameter.labels {meta: "x-\\(k)": v}',
        () => 'spec: env: [for i, e in parameter.env let n = e.name {(n): e.value, index: i}]',
        () => 'if parameter.probe != _|_ {spec: probe: parameter.probe}',
        () => 'spec: host: (_address & {name: parameter.name}).out',
        () => 'spec: fallback: *parameter.port | 8080',
        () => 'meta: [string]: string',
        ...random.several(
          3,
          3,
          () => () =>
            depth > 0
              ? `if ${guard()} {${random.several(1, 2, () => statement(depth - 1)).join(', ')}}`
              : '_h: 1',
        ),
      )
      .replace(/^(spec|meta): /, depth === 2 ? '$1: ' : '"$1": ');
  const body = [
    'spec: count: *1 | int',
    'if parameter.debug {spec: count: 2}',
    'if parameter.name == "api" {spec: early: 1}',
    ...random.several(2, 6, () => statement(2)),
  ];
  return `_address: {name: string, out: name + ".svc"}
output: {\n${random.shuffled(body).join('\n')}\n}
parameter: {${schema.join(', ')}}
parameter: {${inputs.filter(() => random.below(2)).join(', ')}}`;
}
