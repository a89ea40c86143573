import { groupBy } from '../../objects/collections.js';
import { kindKey, parseKind } from '../ids.js';
import type { Selector } from '../labels.js';
import type { GroupKind } from '../types.js';
import { BUILT_IN_RULES } from './built-in.js';
import type { BuiltInRule, CreationRule, KindRule, ReferenceRule, RulesFile } from './rules.js';
import { constantOf, endsInOrdinal } from './value.js';

/** All the rules for one kind, merged. */
export interface KindRules extends Omit<KindRule, 'kind'> {
  readonly references: readonly ReferenceRule[];
  readonly creates: readonly CreationRule[];
}

/** What refers to what, and what creates what. Edges, checks, apply order and impact all read this. */
export class ReferenceTable {
  readonly userRules: readonly RulesFile[];
  readonly podSpec: readonly ReferenceRule[];
  /** Every kind that has rules of its own. */
  readonly kinds: readonly GroupKind[];
  readonly clusterScopedKinds: readonly GroupKind[];
  /** Names of the kinds that some rule creates with an ordinal in the name. */
  readonly numberedKinds: ReadonlySet<string>;
  /** By the name of the kind. */
  readonly #builtIn: ReadonlyMap<string, readonly BuiltInRule[]>;
  readonly #rules: readonly KindRule[];
  /** Keys of the pod labels whose values a controller picks. */
  readonly #generatedLabels: ReadonlySet<string>;
  readonly #merged = new Map<string, KindRules>();
  readonly #groups = new Map<string, string>();

  /** The built-in table, extended by a user's rules. */
  constructor(userRules: readonly RulesFile[] = []) {
    this.userRules = userRules;
    const files = [...BUILT_IN_RULES, ...userRules];
    this.#rules = files.flatMap((file) => file.kinds ?? []);
    this.podSpec = files.flatMap((file) => file.podSpec ?? []);
    const builtIn = files.flatMap((file) => file.builtIn ?? []);
    this.#builtIn = groupBy(builtIn, ({ kind }) => parseKind(kind).kind);
    const names = new Set(this.#rules.flatMap((rule) => rule.kind));
    this.kinds = [...names].map(parseKind).filter(({ kind }) => kind !== '*');
    this.clusterScopedKinds = this.#rules.flatMap((rule) =>
      rule.clusterScoped ? rule.kind.map(parseKind) : [],
    );
    for (const { kind, group } of this.kinds) {
      if (!this.#groups.has(kind)) this.#groups.set(kind, group);
    }
    this.#generatedLabels = new Set(
      this.#rules.flatMap(({ pods }) => Object.keys(pods?.generatedLabels ?? {})),
    );
    const numbered = this.#rules
      .flatMap((rule) => rule.creates ?? [])
      .filter((rule) => endsInOrdinal(rule.name));
    this.numberedKinds = new Set(numbered.map((rule) => parseKind(constantOf(rule.kind) ?? '').kind));
  }

  /** Lists add up; for any other field, the last rule that has it wins. */
  rulesFor(kind: GroupKind): KindRules {
    const key = kindKey(kind);
    let merged = this.#merged.get(key);
    if (!merged) {
      const names = [key, '*', `*.${kind.group}`];
      const rules = this.#rules.filter((rule) => rule.kind.some((name) => names.includes(name)));
      merged = {
        ...Object.assign({}, ...rules),
        references: rules.flatMap((rule) => rule.references ?? []),
        creates: rules.flatMap((rule) => rule.creates ?? []),
      } as KindRules;
      this.#merged.set(key, merged);
    }
    return merged;
  }

  /** The objects that every cluster has of the kinds with this name, in any API group. */
  builtInOf(kind: string): readonly BuiltInRule[] {
    return this.#builtIn.get(kind) ?? [];
  }

  /** The API group that a kind's bare name means: that of its first rule. */
  groupOf(kind: string): string | undefined {
    return this.#groups.get(kind);
  }

  /** The requirements that only an object with that very label can meet, so that an index can find it. */
  indexable(selector: Selector): Selector {
    return selector.filter(({ key, operator }) => {
      return (operator === 'In' || operator === 'Exists') && !this.#generatedLabels.has(key);
    });
  }

  /** The names of every edge type. */
  edgeTypes(): Set<string> {
    const rules = [...this.podSpec, ...this.#rules.flatMap((rule) => rule.references ?? [])];
    return new Set(rules.map((rule) => rule.type));
  }
}
