import { Construct } from 'constructs';
import fc from 'fast-check';

/** Strings that YAML 1.1 reads as something else, or that need quotes, escapes or a block. */
const TRICKY = [
  ...[
    'on',
    'No',
    'y',
    'N',
    'null',
    '~',
    '0775',
    '089',
    '0x1F',
    '1e3',
    'e3',
    'E-3',
    '1_000',
    '1:30',
    '2020-01-01',
  ],
  ...[
    '',
    ' ',
    '=',
    '<<',
    '.',
    '-',
    '---',
    '...',
    '%a',
    'a: b',
    'a:',
    'a #b',
    '"',
    "'",
    'é😀',
    '\t',
    '\r',
    '\0',
  ],
  ...[
    '\n',
    '\n\n',
    ' a\n',
    'a\n ',
    'a b',
    'nginx:1.27',
    '/bin/sh',
    'x'.repeat(45),
    '10',
    '9',
    '01',
    'B',
    '_',
  ],
];

export const text = fc.oneof(
  fc.constantFrom(...TRICKY),
  fc.array(fc.constantFrom(...TRICKY), { maxLength: 4 }).map((parts) => parts.join('')),
  fc.string({ unit: fc.constantFrom(...'aeEyn019_-./:@= +'), maxLength: 5 }),
);

const key = fc.oneof({ arbitrary: fc.constantFrom('a', 'b', 'name', 'x.y/z', 'K_1'), weight: 12 }, text);
const scalar = fc.oneof(
  { arbitrary: text, weight: 5 },
  fc.integer(),
  fc.double(),
  fc.constantFrom(true, false, null, undefined),
);

export const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 4 },
    scalar,
    fc.array(tie('data'), { maxLength: 3 }),
    fc.dictionary(key, tie('data'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

export const id = fc.constantFrom(
  ...[
    'web',
    'Web',
    'api',
    'a_b.c',
    'Default',
    'Resource',
    'my-default-app',
    '7',
    '12',
    'é',
    'a b',
    'a/b',
    '_x-',
  ],
  'long'.repeat(9),
  'Longer'.repeat(12),
);

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const labels = maybe(fc.dictionary(key, text, { maxKeys: 2, noNullPrototype: true }));

const patch = fc.record({
  op: fc.constantFrom('add', 'replace', 'remove', 'copy', 'move'),
  path: fc.constantFrom('/extra', '/spec', '/list/0', '/list/-', '/list/9', '/metadata/name2', '/a~1b'),
  value: data,
});

const node = fc.record({
  type: fc.constantFrom('chart', 'group', 'object', 'object', 'object'),
  parent: fc.nat(),
  topLevel: fc.boolean(),
  id,
  namespace: maybe(fc.constantFrom('dev', 'prod')),
  labels,
  annotations: labels,
  noHashes: fc.boolean(),
  kind: fc.constantFrom('ConfigMap', 'CronJob', 'ClusterRole'),
  named: fc.boolean(),
  spec: data,
  wrap: fc.constantFrom('plain', 'lazy', 'token', 'union'),
  patches: fc.array(patch, { maxLength: 2 }),
});

export const appPlan = fc.record({
  nodes: fc.array(node, { minLength: 2, maxLength: 14, size: 'max' }),
  edges: fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 4 }),
  yamlOutputType: fc.constantFrom(0, 1, 2, 3),
  outputFileExtension: maybe(fc.constant('.yml')),
  resolver: fc.boolean(),
  env: fc.subarray(['CDK8S_DISABLE_SORT', 'CDK8S_LEGACY_HASH', 'CDK8S_RECORD_CONSTRUCT_METADATA']),
});

class Union {
  constructor(readonly value: number) {}
}

/** Builds the planned app with either library. */
export function buildApp(library, plan, outdir: string) {
  const byKey = { resolve: (context) => context.value === 'on' && context.replaceValue(`at ${context.key}`) };
  const { yamlOutputType, outputFileExtension } = plan;
  const app = new library.App({
    outdir,
    yamlOutputType,
    outputFileExtension,
    resolvers: plan.resolver ? [byKey] : [],
  });
  const made = [new library.Chart(app, 'first')];
  for (const [index, planned] of plan.nodes.entries()) {
    const scope = planned.type === 'chart' && planned.topLevel ? app : made[planned.parent % made.length];
    const freeId = scope.node.tryFindChild(planned.id) ? `${planned.id}${index}` : planned.id;
    made.push(buildNode(library, scope, freeId, { ...planned, name: `name-${index}` }));
  }
  for (const [from, to] of plan.edges) {
    const [source, target] = [made[from % made.length], made[to % made.length]];
    if (source !== target) source.node.addDependency(target);
  }
  return app;
}

function buildNode(library, scope, id, { type, namespace, labels, annotations, ...planned }) {
  if (type === 'group') return new Construct(scope, id);
  if (type === 'chart') {
    return new library.Chart(scope, id, { namespace, labels, disableResourceNameHashes: planned.noHashes });
  }
  const spec = {
    plain: planned.spec,
    lazy: library.Lazy.any({ produce: () => planned.spec }),
    token: { resolve: () => planned.spec },
    union: [new Union(1), planned.spec],
  }[planned.wrap];
  const metadata = {
    ...(planned.named && { name: planned.name }),
    namespace,
    labels,
    annotations,
    more: planned.spec,
  };
  const object = new library.ApiObject(scope, id, {
    spec,
    list: [1],
    metadata,
    kind: planned.kind,
    apiVersion: 'v1',
  });
  for (const { op, path, value } of planned.patches) {
    const args = op === 'copy' || op === 'move' ? ['/list/0', path] : [path, value];
    object.addJsonPatch(library.JsonPatch[op](...args));
  }
  return object;
}
