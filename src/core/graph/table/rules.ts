import type { Labels } from '../labels.js';
import type { Path } from './path.js';
import type { Condition, Value } from './value.js';

/* A rules file once it has been read. docs/references.md says what each field means. */

export const USES = ['env', 'mount', 'subPath', 'pull'] as const;
export const SEVERITIES = ['error', 'warning', 'ignore'] as const;
export const NAME_FORMATS = [
  'host',
  'namespace/name',
  'istio-gateway',
  'image-stream',
  'service-account-user',
] as const;
export const MATCHER_NAMES = [
  'own-template',
  'network-peer',
  'gatekeeper',
  'kyverno',
  'istio-subset',
  'istio-credential',
  'argo-project',
  'policy-parameter',
] as const;

export interface PlacedRule {
  readonly at?: Path;
  readonly when?: readonly Condition[];
  readonly unless?: readonly Condition[];
}

export interface TargetRule extends PlacedRule {
  readonly kind?: Value;
  readonly group?: Value;
  readonly apiVersion?: Value;
  readonly name?: Value;
  readonly namespace?: Value;
  readonly nameFormat?: (typeof NAME_FORMATS)[number];
}

export interface ReferenceRule extends TargetRule {
  readonly type: string;
  readonly key?: Value;
  readonly port?: Value;
  readonly portName?: Value;
  readonly optional?: Value;
  readonly ifAbsent?: (typeof SEVERITIES)[number];
  readonly use?: (typeof USES)[number];
  readonly needsGrant?: boolean;
  readonly selector?: Value;
  readonly ifEmpty?: 'all' | 'none';
  readonly anyNamespace?: Value;
  readonly hosts?: Value;
  readonly matcher?: (typeof MATCHER_NAMES)[number];
}

export interface CreationRule extends TargetRule {
  readonly keys?: Value;
  readonly keysUnknown?: Value;
  readonly ports?: Value;
  readonly labels?: Readonly<Record<string, Value>>;
  readonly onlyAddsKeys?: boolean;
}

export interface PodsRule {
  readonly template?: Path;
  readonly labels?: Value;
  readonly addedLabels?: Readonly<Record<string, Value>>;
  readonly generatedLabels?: Readonly<Record<string, Value>>;
  readonly ports?: Value;
  readonly replacedVolumes?: Value;
}

export interface KindRule {
  /** `Kind.group`. A `*` stands for every kind, and `*.group` for those of one group. */
  readonly kind: readonly string[];
  readonly shortNames?: readonly string[];
  readonly clusterScoped?: boolean;
  readonly supplied?: boolean;
  readonly applyLast?: boolean;
  readonly keys?: Value;
  readonly ports?: Value;
  readonly pods?: PodsRule;
  readonly installsInto?: Value;
  readonly installsAs?: Value;
  readonly references?: readonly ReferenceRule[];
  readonly creates?: readonly CreationRule[];
}

/** Objects that exist although no source has them. */
export interface BuiltInRule {
  readonly kind: string;
  /** Patterns. */
  readonly name: readonly string[];
  readonly namespace?: string;
  readonly keys?: readonly string[];
  readonly ports?: readonly string[];
  readonly labels?: Labels;
}

export interface RulesFile {
  readonly version: number;
  readonly kinds?: readonly KindRule[];
  /** The references of a pod's `spec`, wherever a kind has one. */
  readonly podSpec?: readonly ReferenceRule[];
  readonly builtIn?: readonly BuiltInRule[];
}
