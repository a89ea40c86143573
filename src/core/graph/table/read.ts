import { type Problem, throwIfErrors } from '../../objects/errors.js';
import { readDocuments } from '../../objects/yaml/read.js';
import { parsePath } from './path.js';
import {
  type BuiltInRule,
  type CreationRule,
  type KindRule,
  MATCHER_NAMES,
  NAME_FORMATS,
  type PodsRule,
  type ReferenceRule,
  type RulesFile,
  SEVERITIES,
  type TargetRule,
  USES,
} from './rules.js';
import { type Fields, flag, listOf, mapOf, oneOf, parsed, record, type Shape, text } from './shapes.js';
import { type Condition, parseSource } from './value.js';

const FORMAT_VERSION = 1;

const path = parsed(parsePath, 'a field path', 'spec.rules[].backend or metadata.annotations["a.io/b"].');
const value = listOf(parsed(parseSource, 'a value', '.name, $.metadata.name or "{.name}-tls".'));
const kind = parsed(
  (name) => (/^(\*|[A-Z]\w*)(\.[a-z0-9.-]+)?$/.test(name) ? name : undefined),
  'a kind',
  'Secret or Certificate.cert-manager.io.',
);
const version = parsed(
  (number) => (Number(number) === FORMAT_VERSION ? FORMAT_VERSION : undefined),
  'a version that this release of Keelson reads',
  `\`version: ${FORMAT_VERSION}\`, or upgrade Keelson.`,
);

const conditions: Shape<Condition[]> = (given, at, report) => {
  return Object.entries(mapOf(listOf(text))(given, at, report)).map(([field, patterns]) => {
    if (!/^[$.]/.test(field)) report([...at, field], `"${field}" is not a field.`, `Write .${field}`);
    return { field: value(field, [...at, field], report), patterns };
  });
};

const targetFields: Fields<TargetRule> = {
  at: path,
  when: conditions,
  unless: conditions,
  kind: value,
  group: value,
  apiVersion: value,
  name: value,
  namespace: value,
  nameFormat: oneOf(NAME_FORMATS),
};

const reference = record<ReferenceRule>(
  {
    ...targetFields,
    type: parsed((name) => name || undefined, 'an edge type', 'USES_SECRET.'),
    key: value,
    port: value,
    portName: value,
    optional: value,
    ifAbsent: oneOf(SEVERITIES),
    use: oneOf(USES),
    needsGrant: flag,
    selector: value,
    ifEmpty: oneOf(['all', 'none']),
    anyNamespace: value,
    hosts: value,
    matcher: oneOf(MATCHER_NAMES),
  },
  [['type'], ['kind', 'matcher', 'hosts']],
);

const creation = record<CreationRule>(
  {
    ...targetFields,
    keys: value,
    keysUnknown: value,
    ports: value,
    labels: mapOf(value),
    onlyAddsKeys: flag,
  },
  [['kind']],
);

const pods = record<PodsRule>({
  template: (given, at, report) => (given === '.' ? [] : path(given, at, report)),
  labels: value,
  addedLabels: mapOf(value),
  generatedLabels: mapOf(value),
  ports: value,
  replacedVolumes: value,
});

const kindRule = record<KindRule>(
  {
    kind: listOf(kind),
    shortNames: listOf(text),
    clusterScoped: flag,
    supplied: flag,
    applyLast: flag,
    keys: value,
    ports: value,
    pods,
    installsInto: value,
    installsAs: value,
    references: listOf(reference),
    creates: listOf(creation),
  },
  [['kind']],
);

const builtIn = record<BuiltInRule>(
  { kind, name: listOf(text), namespace: text, keys: listOf(text), ports: listOf(text), labels: mapOf(text) },
  [['kind'], ['name']],
);

const rulesFile = record<RulesFile>(
  { version, kinds: listOf(kindRule), podSpec: listOf(reference), builtIn: listOf(builtIn) },
  [['version']],
);

/** The rules in a file's text. Throws all its faults at once. */
export function readRules(source: string, file: string): RulesFile[] {
  const problems: Problem[] = [];
  const rules = readDocuments(source, file, 'core').map((document) => {
    return rulesFile(document.value, [], (at, message, next) => {
      problems.push({ severity: 'error', code: 'rules/invalid', message, next, at: document.locate(at) });
    });
  });
  throwIfErrors(problems);
  return rules;
}
