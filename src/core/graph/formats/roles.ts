/* The colours and directions that all drawings share. The web page bundles this file. */

export const ROLES = ['workload', 'routing', 'config', 'access', 'other'] as const;
/** The part that an object plays, which gives it its hue. */
export type Role = (typeof ROLES)[number];

const KINDS: readonly [Role, RegExp][] = [
  [
    'routing',
    /^(Service|Ingress|Gateway|.*Route|VirtualService|DestinationRule|APIService|.*WebhookConfiguration)$/,
  ],
  ['config', /^(ConfigMap|Secret|PersistentVolume(Claim)?)$/],
  ['access', /^(ServiceAccount|User|Group|(Cluster)?Role(Binding)?)$/],
];

export function roleOf({ kind, hasPods }: { kind: string; hasPods: boolean }): Role {
  return hasPods ? 'workload' : (KINDS.find(([, kinds]) => kinds.test(kind))?.[0] ?? 'other');
}

/** These edges are drawn without a label, since the kinds at their ends imply it. */
export const OBVIOUS_EDGES = /^(USES_|BINDS_|MOUNTS_|SELECTS|ROUTES_TO|MONITORS)/;
export const FAINT_EDGES = /^(SELECTS_NP|ALLOWS_|ENFORCES|REPORTS_ON)/;
/** These edges are laid out in reverse, so that a workload, its account and its roles read left to right. */
export const BACKWARD_EDGES = ['BINDS_SUBJECT', 'USES_SERVICE', 'OWNS'];

export function wordsFor(edgeType: string): string {
  if (edgeType === 'SELECTS_NP') return 'applies to';
  return edgeType === 'OWNS' ? 'owned by' : edgeType.toLowerCase().replaceAll('_', ' ');
}
