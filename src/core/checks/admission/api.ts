import { groupOf, type KubeObject } from '../../objects/object.js';
import { nearest } from '../../objects/suggest.js';
import { type BuiltInKind, builtInKind, schemaIndex } from '../../openapi/built-in.js';
import type { CustomKind } from '../../openapi/custom.js';
import { isInRange } from '../../openapi/schema.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';
import { INTRODUCED, RETIRED_APIS, type RetiredApi } from './api-history.js';
import { customKindsOf, minorVersionOf } from './target.js';

type Type = Pick<KubeObject, 'apiVersion' | 'kind'>;

/** What is wrong with every object of a type. `problem` continues "Deployment "web" uses apps/v1, which". */
interface Verdict extends Pick<Report, 'code' | 'severity' | 'next'> {
  problem: string;
  field?: keyof Type;
}

/** Objects whose `apiVersion` and `kind` the server does not serve, or soon will not. */
export const apiVersions: Check = {
  name: 'api',
  codes: {
    'api/removed': 'error',
    'api/not-served': 'error',
    'api/unknown-kind': 'error',
    'api/deprecated': 'warning',
    'api/off-by-default': 'warning',
  },
  predictsServer: true,
  prepare(context) {
    const minor = minorVersionOf(context);
    const isVersionNamed = context.kubernetesVersion !== undefined;
    const customKinds = customKindsOf(context);
    const verdicts = new Map<string, Verdict | undefined>();
    return (node, written) => {
      const key = keyOf(written);
      if (!verdicts.has(key)) {
        verdicts.set(
          key,
          judge(written, minor, isVersionNamed, customKinds.versionsOf(node.group, node.kind)),
        );
      }
      const verdict = verdicts.get(key);
      if (!verdict) return [];
      const { problem, field = 'apiVersion', ...report } = verdict;
      const message = `${describeObject(node)} uses ${written.apiVersion}, which ${problem}.`;
      return [{ ...report, field: [field], message }];
    };
  },
};

function keyOf({ apiVersion, kind }: Type): string {
  return `${apiVersion}/${kind}`;
}

function judge(
  type: Type,
  minor: number,
  isVersionNamed: boolean,
  customVersions: readonly CustomKind[],
): Verdict | undefined {
  const retired = RETIRED_APIS.get(keyOf(type));
  if (retired) return judgeRetired(retired, minor);
  const builtIn = builtInKind(type.apiVersion, type.kind);
  if (builtIn) return judgeBuiltIn(builtIn, minor);
  return customVersions.length > 0
    ? judgeCustom(type, customVersions)
    : judgeUnknown(type, minor, isVersionNamed);
}

function judgeRetired({ deprecated, removed, replacement }: RetiredApi, minor: number): Verdict | undefined {
  if (minor < deprecated) return undefined;
  const next = 'advice' in replacement ? replacement.advice : `Use ${replacement.apiVersion}.`;
  if (removed !== undefined && minor >= removed) {
    return { code: 'api/removed', problem: `Kubernetes 1.${removed} removed for this kind`, next };
  }
  const end = removed === undefined ? '' : `, and is removed in 1.${removed}`;
  const problem = `is deprecated for this kind since Kubernetes 1.${deprecated}${end}`;
  return { code: 'api/deprecated', problem, next };
}

function judgeBuiltIn(builtIn: BuiltInKind, minor: number): Verdict | undefined {
  const { since = INTRODUCED.get(keyOf(builtIn)) ?? 0, until = Infinity } = builtIn;
  if (minor > until) {
    const problem = `Kubernetes 1.${until + 1} removed for this kind`;
    return { code: 'api/removed', problem, next: useAnotherVersion(builtIn, minor) };
  }
  if (minor < since) {
    const problem = `has this kind only since Kubernetes 1.${since}, and not in 1.${minor}`;
    return { code: 'api/not-served', problem, next: 'Use an older version of the API, or a newer cluster.' };
  }
  if (isStable(builtIn)) return undefined;
  const problem = 'a cluster serves only if its administrator has turned it on';
  return { code: 'api/off-by-default', problem, next: useAnotherVersion(builtIn, minor) };
}

function judgeCustom({ apiVersion }: Type, versions: readonly CustomKind[]): Verdict | undefined {
  const used = versions.find((version) => version.apiVersion === apiVersion);
  const current = versions.filter(({ isServed, isDeprecated }) => isServed && !isDeprecated);
  const next = current.length > 0 ? `Use ${current.map((each) => each.apiVersion).join(' or ')}.` : undefined;
  if (!used?.isServed) {
    return { code: 'api/not-served', problem: 'its CustomResourceDefinition does not serve', next };
  }
  if (!used.isDeprecated) return undefined;
  return { code: 'api/deprecated', problem: 'its CustomResourceDefinition marks as deprecated', next };
}

/** Any cluster may have a custom resource, but its group has a dot and is not one of Kubernetes' own. */
function judgeUnknown(type: Type, minor: number, isVersionNamed: boolean): Verdict | undefined {
  const group = groupOf(type.apiVersion);
  const kinds = kindsIn(minor);
  const ofGroup = kinds.filter(({ apiVersion }) => groupOf(apiVersion) === group);
  if (group.includes('.') && ofGroup.length === 0) return undefined;

  const candidates = group.includes('.') ? ofGroup : kinds;
  // A version of Kubernetes that is newer than the schemas may have gained the kind, or made it stable.
  const versions = ofGroup.filter(({ kind }) => kind === type.kind);
  const isMaturing = versions.length > 0 && !versions.some(isStable);
  const severity = minor > schemaIndex().newest || (isMaturing && !isVersionNamed) ? 'warning' : 'error';
  const sameKind = candidates.filter(isStable).findLast(({ kind }) => kind === type.kind);
  const verdict = { code: 'api/unknown-kind', severity, problem: `has no kind "${type.kind}"` } as const;
  if (sameKind) return { ...verdict, next: `Use ${sameKind.apiVersion}.` };
  const meant = nearest(
    type.kind,
    candidates.map(({ kind }) => kind),
  );
  const next = meant
    ? `Did you mean "${meant}"?`
    : 'If it is a custom resource, give its group in apiVersion.';
  return { ...verdict, field: 'kind', next };
}

function kindsIn(minor: number): BuiltInKind[] {
  return Object.values(schemaIndex().kinds).filter((kind) => isInRange(kind, minor));
}

function isStable({ apiVersion }: Type): boolean {
  return !/alpha|beta/.test(apiVersion);
}

function useAnotherVersion({ apiVersion, kind }: Type, minor: number): string | undefined {
  const stable = kindsIn(minor)
    .filter(isStable)
    .find((other) => other.kind === kind && groupOf(other.apiVersion) === groupOf(apiVersion));
  return stable && `Use ${stable.apiVersion}.`;
}
