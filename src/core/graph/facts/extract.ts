import { append, stringAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import { readSelector } from '../labels.js';
import { type Found, walk } from '../table/path.js';
import type { CreationRule, PlacedRule, ReferenceRule } from '../table/rules.js';
import type { KindRules } from '../table/table.js';
import {
  allValues,
  firstText,
  isSet,
  meets,
  nameList,
  namesOf,
  type Place,
  rootOf,
  textsOf,
  type Value,
} from '../table/value.js';
import type { Address } from '../types.js';
import { hostsIn } from './hosts.js';
import { MATCHERS } from './matchers.js';
import { podSpecOf, podsOf, subPathVolumes } from './pods.js';
import { type Context, kindOf, targetOf } from './targets.js';
import {
  type Creation,
  type Facts,
  type HostReference,
  type Installation,
  isNamed,
  type NamedReference,
  type Pods,
  type Reference,
  type SelectorReference,
} from './types.js';

const NONE: readonly never[] = [];

/** A list that has grown has room for 16 more items, which would be a tenth of a graph's memory. */
function compact<T>(list: readonly T[]): readonly T[] {
  return list.length === 0 ? NONE : list.slice();
}

/** Applies the reference table to one object. */
export function factsOf(object: KubeObject, context: Context): Facts {
  const rules = context.table.rulesFor(context.referrer);
  const root = rootOf(object);
  const references = referencesIn(root, rules.references, context);
  const creations: Creation[] = [];
  for (const rule of rules.creates) {
    for (const place of placesOf(rule, root)) append(creations, creationsAt(rule, place, context));
  }
  const installs = installationOf(rules, root, context.referrer);
  let pods: Pods | undefined;
  if (rules.pods?.template) {
    const [template] = placesOf({ at: rules.pods.template }, root);
    if (template) append(references, podReferences(podSpecOf(rules.pods, template), context));
    pods = template && podsOf(rules.pods, template.value, root);
  } else if (rules.pods) {
    pods = podsOf(rules.pods, undefined, root);
  }
  return { references: compact(references), creations: compact(creations), installs, pods };
}

function installationOf(rules: KindRules, root: Place, installer: Address): Installation | undefined {
  if (!rules.installsInto) return undefined;
  const namespace = firstText(rules.installsInto, root)?.value ?? installer.namespace;
  return { namespace, names: nameList(rules.installsAs, root) };
}

function podReferences(podSpec: Place, context: Context): Reference[] {
  const references = referencesIn(podSpec, context.table.podSpec, context);
  if (!references.some(isMount)) return references;
  const copied = subPathVolumes(podSpec.value);
  return references.map((reference) => {
    const [, volumeIndex] = reference.field.slice(podSpec.at.length);
    return isMount(reference) && copied.has(volumeIndex) ? { ...reference, use: 'subPath' } : reference;
  });
}

function isMount(reference: Reference): reference is NamedReference {
  return isNamed(reference) && reference.use === 'mount';
}

function placesOf(rule: PlacedRule, start: Place): readonly Place[] {
  if (!rule.at) return appliesAt(rule, start) ? [start] : NONE;
  const places: Place[] = [];
  for (const { value, at } of walk(rule.at, start.value, start.at)) {
    const place = { root: start.root, value, at };
    if (appliesAt(rule, place)) places.push(place);
  }
  return places;
}

function appliesAt({ when = NONE, unless = NONE }: PlacedRule, place: Place): boolean {
  for (const condition of when) if (!meets(condition, place)) return false;
  for (const condition of unless) if (meets(condition, place)) return false;
  return true;
}

function referencesIn(start: Place, rules: readonly ReferenceRule[], context: Context): Reference[] {
  const references: Reference[] = [];
  for (const rule of rules) {
    for (const place of placesOf(rule, start)) append(references, referencesAt(rule, place, context));
  }
  return references;
}

function referencesAt(rule: ReferenceRule, place: Place, context: Context): readonly Reference[] {
  const { referrer } = context;
  if (rule.hosts) return hostsAt(rule, place, referrer);
  if (rule.matcher) {
    return MATCHERS[rule.matcher](place, referrer, context.scopes).map((selection) => {
      return { referrer, rule, field: place.at, optional: isOptional(rule, place), ports: NONE, selection };
    });
  }
  const reference = rule.selector ? selectorAt(rule, place, context) : namedAt(rule, place, context);
  return reference ? [reference] : NONE;
}

function hostsAt(rule: ReferenceRule, place: Place, referrer: Address): HostReference[] {
  const references: HostReference[] = [];
  for (const { value, at: field } of allValues(rule.hosts, place)) {
    if (typeof value !== 'string') continue;
    // An environment variable has its name beside its value. Elsewhere the field's own name says what it is for.
    const setting = field.at(-1) === 'value' ? stringAt(place.value, ['name']) : field.at(-1);
    for (const host of hostsIn(value, String(setting))) {
      const namespace = host.namespace ?? referrer.namespace;
      const target = { cluster: referrer.cluster, group: '', kind: 'Service', namespace, name: host.service };
      references.push({ referrer, rule, field, target, optional: true, keys: NONE, ports: NONE, host });
    }
  }
  return references;
}

function namedAt(rule: ReferenceRule, place: Place, context: Context): NamedReference | undefined {
  const found = targetOf(rule, place, context);
  if (!found) return undefined;
  return {
    referrer: context.referrer,
    rule,
    field: found.field,
    target: found.target,
    optional: isOptional(rule, place),
    keys: firstNames(rule.key, place),
    ports: portsAt(rule, place),
    use: rule.use,
  };
}

function selectorAt(rule: ReferenceRule, place: Place, context: Context): SelectorReference | undefined {
  const { referrer, table, scopes } = context;
  const [written] = allValues(rule.selector, place);
  const type = kindOf(rule, place, table);
  if (!written || !type) return undefined;
  const labels = readSelector(written.value);
  if (labels.length === 0 && rule.ifEmpty === 'none') return undefined;
  const isClusterScoped = scopes.isClusterScoped(type.group ?? '', type.kind);
  const namespaces = isClusterScoped ? [''] : selectedNamespaces(rule, place, referrer);
  return {
    referrer,
    rule,
    field: written.at,
    selection: { kind: type.kind, group: type.group, namespaces, labels },
    optional: labels.length === 0 || isOptional(rule, place),
    ports: portsAt(rule, place),
  };
}

/** Undefined for every namespace. */
function selectedNamespaces(rule: ReferenceRule, place: Place, referrer: Address): string[] | undefined {
  if (isSet(rule.anyNamespace, place)) return undefined;
  const named = nameList(rule.namespace, place);
  if (named.length > 0) return [...new Set(named)];
  return referrer.namespace === '' ? undefined : [referrer.namespace];
}

function isOptional(rule: ReferenceRule, place: Place): boolean {
  return rule.ifAbsent === 'ignore' || (rule.optional !== undefined && isSet(rule.optional, place));
}

/** The names from the first source that has any, so that a rule can end with a default. */
function firstNames(value: Value | undefined, place: Place): readonly Found<string>[] {
  for (const source of value ?? NONE) {
    const names = namesOf([source], place);
    if (names.length > 0) return compact(names);
  }
  return NONE;
}

function portsAt(rule: ReferenceRule, place: Place): readonly Found<string>[] {
  if (!rule.port && !rule.portName) return NONE;
  const names = namesOf(rule.portName, place).filter(({ value }) => !/^\d+$/.test(value));
  return firstNames(rule.port, place).concat(names);
}

function creationsAt(rule: CreationRule, place: Place, context: Context): Creation[] {
  const found = targetOf(rule, place, context);
  if (!found) return [];
  const keys = rule.keys && !isSet(rule.keysUnknown, place) ? nameList(rule.keys, place) : undefined;
  const ports = rule.ports && nameList(rule.ports, place);
  const labels = rule.labels && textsOf(rule.labels, place);
  const { onlyAddsKeys = false } = rule;
  return [{ ...found, referrer: context.referrer, keys, ports, labels, onlyAddsKeys }];
}
