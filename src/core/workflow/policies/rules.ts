import type { Field } from '../../oam/application/field.js';
import { parseKubePath } from '../../objects/field-path.js';
import type { FieldPath } from '../../objects/origin.js';
import type { ApplyOnce, ResourcePolicy } from '../../objects/resource-policy.js';
import { readSelector, type Selector } from './selector.js';

export interface Rule {
  readonly selects: Selector;
  readonly policy: ResourcePolicy;
}

/** What one policy says. Of its rules, the first that selects an object counts. */
export interface PolicySettings {
  readonly rules: readonly Rule[];
  /** For every object, unless a rule says otherwise. */
  readonly defaults?: ResourcePolicy;
  readonly pruneOnFailure?: boolean;
  readonly revisionsKept?: number;
}

const LIFETIMES = { onAppUpdate: 'revision', onAppDelete: 'app', never: 'forever' } as const;
const OCCASIONS = { always: 'always', onUpdate: 'update', onStateKeep: 'drift' } as const;

/** The policies that say how objects are treated, by type. Those that place components are in `oam/policies`. */
export const POLICY_TYPES: ReadonlyMap<string, (properties: Field) => PolicySettings> = new Map([
  ['garbage-collect', garbageCollect],
  ['apply-once', applyOnce],
  ['resource-update', resourceUpdate],
  ['shared-resource', selectorsOnly({ shared: true })],
  ['take-over', selectorsOnly({ adopt: true })],
  ['read-only', selectorsOnly({ readOnly: true })],
]);

function garbageCollect(properties: Field): PolicySettings {
  properties.withKeys([
    'rules',
    'keepLegacyResource',
    'continueOnFailure',
    'order',
    'applicationRevisionLimit',
  ]);
  // Objects are always deleted in the reverse of the order they came in, which is all that this can ask for.
  properties.get('order').oneOf(['dependency']);
  const keepsLegacy = properties.get('keepLegacyResource').flag();
  const earlierRevisions = properties.get('applicationRevisionLimit').count(0);
  return {
    rules: readRules(properties, ['strategy', 'propagation'], (rule) => {
      const lifetime = choose(rule.get('strategy'), LIFETIMES) ?? 'revision';
      const isOrphaned = rule.get('propagation').oneOf(['orphan', 'cascading']) === 'orphan';
      return {
        lifetime: keepsLegacy && lifetime === 'revision' ? 'app' : lifetime,
        orphan: isOrphaned || undefined,
      };
    }),
    defaults: keepsLegacy ? { lifetime: 'app' } : undefined,
    pruneOnFailure: properties.get('continueOnFailure').flag(),
    revisionsKept: earlierRevisions === undefined ? undefined : earlierRevisions + 1,
  };
}

function applyOnce(properties: Field): PolicySettings {
  const isEnabled = properties.withKeys(['enable', 'rules']).get('enable').flag();
  const rules = readRules(properties, ['strategy'], (rule) => ({
    applyOnce: keptFields(rule.get('strategy')),
  }));
  if (!isEnabled) return { rules: [] };
  return rules.length > 0 ? { rules } : { rules, defaults: { applyOnce: [{ path: [], when: 'drift' }] } };
}

function keptFields(strategy: Field): ApplyOnce[] {
  const paths = strategy.withKeys(['path', 'affect']).get('path');
  if (!paths.isPresent) paths.reject('is missing', 'List the fields to leave alone, or "*" for all.');
  const when = choose(strategy.get('affect'), OCCASIONS) ?? 'always';
  return paths.items().map((path) => ({ path: path.value === '*' ? [] : readPath(path), when }));
}

function readPath(field: Field): FieldPath {
  const path = parseKubePath(field.requiredText());
  if (path.includes('*')) {
    field.reject('cannot have a "*" in it', 'Name each list item, as in containers[0].image.');
  }
  return path;
}

function resourceUpdate(properties: Field): PolicySettings {
  const rules = readRules(properties.withKeys(['rules']), ['strategy'], (rule) => {
    const strategy = rule.get('strategy').withKeys(['op', 'recreateFields']);
    return {
      overwrite: strategy.get('op').oneOf(['patch', 'replace']) === 'replace',
      recreateOn: strategy.get('recreateFields').items().map(readPath),
    };
  });
  return { rules };
}

/** A policy whose rules have nothing but selectors. */
function selectorsOnly(policy: ResourcePolicy): (properties: Field) => PolicySettings {
  return (properties) => ({ rules: readRules(properties.withKeys(['rules']), [], () => policy) });
}

function readRules(
  properties: Field,
  keys: readonly string[],
  read: (rule: Field) => ResourcePolicy,
): Rule[] {
  const rules = properties.get('rules').maps(['selector', ...keys]);
  return rules.map((rule) => ({ selects: readSelector(rule.get('selector')), policy: read(rule) }));
}

function choose<T>(field: Field, meanings: Readonly<Record<string, T>>): T | undefined {
  const choice = field.oneOf(Object.keys(meanings));
  return choice === undefined ? undefined : meanings[choice];
}
