import { isMap } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import { readSelector } from '../labels.js';
import { walk } from '../table/path.js';
import type { CreationRule, PlacedRule, ReferenceRule } from '../table/rules.js';
import type { KindRules } from '../table/table.js';
import { allOf, type Found, holds, isSet, namesOf, type Place, textOf, type Value } from '../table/value.js';
import { MATCHERS } from './matchers.js';
import { isMountedBySubPath, podsOf } from './pods.js';
import { type Context, kindOf, targetOf } from './targets.js';
import type { Creation, Facts, NamedReference, Pods, Reference, SelectorReference } from './types.js';

const NONE: readonly never[] = [];

/** Applies the reference table to one object. */
export function factsOf(object: KubeObject, rules: KindRules, context: Context): Facts {
  const root: Place = { root: object, value: object, at: NONE };
  const references: Reference[] = [];
  const creations: Creation[] = [];
  function addReferences(from: readonly ReferenceRule[], start: Place): void {
    for (const rule of from) {
      visitPlaces(rule, start, (place) => {
        for (const reference of referencesAt(rule, place, start, context)) references.push(reference);
      });
    }
  }

  addReferences(rules.references, root);
  let pods: Pods | undefined;
  if (rules.pods) {
    const podsRule = rules.pods;
    if (!podsRule.template) pods = podsOf(podsRule, undefined, root);
    else {
      walk(podsRule.template, object, NONE, (template, at) => {
        if (!isMap(template)) return;
        pods = podsOf(podsRule, template, root);
        addReferences(context.table.podSpec, { root: object, value: template.spec, at: [...at, 'spec'] });
      });
    }
  }
  for (const rule of rules.creates) {
    visitPlaces(rule, root, (place) => creations.push(...creationsAt(rule, place, context)));
  }
  const installsInto =
    rules.installsInto && (textOf(rules.installsInto, root)?.value ?? context.holder.namespace);
  return { references, creations, pods, installsInto };
}

function visitPlaces(rule: PlacedRule, start: Place, visit: (place: Place) => void): void {
  walk(rule.at ?? NONE, start.value, start.at, (value, at) => {
    const place = { root: start.root, value, at: at.slice() };
    if (rule.when && !rule.when.every((condition) => holds(condition, place))) return;
    if (!rule.unless?.some((condition) => holds(condition, place))) visit(place);
  });
}

function referencesAt(
  rule: ReferenceRule,
  place: Place,
  start: Place,
  context: Context,
): readonly Reference[] {
  const { holder } = context;
  if (rule.matcher) {
    return MATCHERS[rule.matcher](place, holder).map((selection) => {
      return { holder, rule, field: place.at, optional: isOptional(rule, place), ports: NONE, selection };
    });
  }
  const reference = rule.selector ? selectorAt(rule, place, context) : namedAt(rule, place, start, context);
  return reference ? [reference] : NONE;
}

function namedAt(
  rule: ReferenceRule,
  place: Place,
  start: Place,
  context: Context,
): NamedReference | undefined {
  const found = targetOf(rule, place, context);
  if (!found) return undefined;
  const volumeIndex = place.at[start.at.length + 1] ?? '';
  const isCopied = rule.use === 'mount' && isMountedBySubPath(start.value, volumeIndex);
  return {
    holder: context.holder,
    rule,
    field: found.field,
    target: found.target,
    optional: isOptional(rule, place),
    keys: firstNames(rule.key, place),
    ports: portsAt(rule, place),
    use: isCopied ? 'subPath' : rule.use,
  };
}

function selectorAt(rule: ReferenceRule, place: Place, context: Context): SelectorReference | undefined {
  const { holder, table, scopes } = context;
  const [written] = allOf(rule.selector, place);
  const type = kindOf(rule, place, table);
  if (!written || !type) return undefined;
  const labels = readSelector(written.value);
  if (labels.length === 0 && rule.ifEmpty === 'none') return undefined;
  const named = namesOf(rule.namespace, place).map(({ value }) => value);
  const isEverywhere = isSet(rule.anyNamespace, place) || (named.length === 0 && holder.namespace === '');
  let namespaces: string[] | undefined = named.length > 0 ? [...new Set(named)] : [holder.namespace];
  if (scopes.isClusterScoped(type.group ?? '', type.kind)) namespaces = [''];
  else if (isEverywhere) namespaces = undefined;
  return {
    holder,
    rule,
    field: written.at,
    selection: { kind: type.kind, group: type.group, namespaces, labels },
    optional: labels.length === 0 || isOptional(rule, place),
    ports: portsAt(rule, place),
  };
}

function isOptional(rule: ReferenceRule, place: Place): boolean {
  return rule.ifAbsent === 'ignore' || (rule.optional !== undefined && isSet(rule.optional, place));
}

/** The first source that has names gives them, so that a rule can name a default. */
function firstNames(value: Value | undefined, place: Place): readonly Found<string>[] {
  return value?.map((source) => namesOf([source], place)).find((names) => names.length > 0) ?? NONE;
}

function portsAt(rule: ReferenceRule, place: Place): readonly Found<string>[] {
  if (!rule.port && !rule.portName) return NONE;
  const names = namesOf(rule.portName, place).filter(({ value }) => !/^\d+$/.test(value));
  return [...firstNames(rule.port, place), ...names];
}

function creationsAt(rule: CreationRule, place: Place, context: Context): Creation[] {
  const found = targetOf(rule, place, context);
  if (!found) return [];
  const names = (from: Value | undefined): string[] | undefined => {
    return from && namesOf(from, place).map(({ value }) => value);
  };
  const keys = isSet(rule.keysUnknown, place) ? undefined : names(rule.keys);
  const { labels, onlyAddsKeys = false } = rule;
  return [{ ...found, holder: context.holder, keys, ports: names(rule.ports), labels, onlyAddsKeys }];
}
