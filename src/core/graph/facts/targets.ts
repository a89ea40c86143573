import { groupOf } from '../../objects/object.js';
import type { FieldPath } from '../../objects/origin.js';
import type { Scopes } from '../../objects/scope.js';
import { parseKind } from '../ids.js';
import type { TargetRule } from '../table/rules.js';
import type { ReferenceTable } from '../table/table.js';
import { firstText, type Place, parseSource, type Value } from '../table/value.js';
import type { Address, GroupKind } from '../types.js';

export interface Context {
  readonly referrer: Address & GroupKind;
  readonly table: ReferenceTable;
  readonly scopes: Scopes;
}

const NAME_FIELD = [parseSource('.name')] as Value;

/** Where a rule names no group, the kind's name decides. */
export function kindOf(
  rule: TargetRule,
  place: Place,
  table: ReferenceTable,
): { kind: string; group?: string } | undefined {
  const written = firstText(rule.kind, place)?.value;
  if (written === undefined) return undefined;
  if (written.includes('.')) return parseKind(written);
  const apiVersion = firstText(rule.apiVersion, place)?.value;
  const group = apiVersion === undefined ? firstText(rule.group, place, true)?.value : groupOf(apiVersion);
  return { kind: written, group: group === 'core' ? '' : (group ?? table.groupOf(written)) };
}

/** The object that a rule names at a place, and the field that holds the name. */
export function targetOf(
  rule: TargetRule,
  place: Place,
  { referrer, table, scopes }: Context,
): { target: Address; field: FieldPath } | undefined {
  const written = firstText(rule.name ?? NAME_FIELD, place);
  if (!written) return undefined;
  const named = splitName(written.value, rule.nameFormat);
  const type = kindOf(rule, place, table);
  if (!named || !type) return undefined;
  const { kind, group } = type;
  const namespace = scopes.isClusterScoped(group ?? '', kind)
    ? ''
    : (named.namespace ?? firstText(rule.namespace, place)?.value ?? referrer.namespace);
  return {
    target: { cluster: referrer.cluster, group, kind, namespace, name: named.name },
    field: written.at,
  };
}

interface Name {
  name: string;
  namespace?: string;
}

function splitName(text: string, format: TargetRule['nameFormat']): Name | undefined {
  if (format === undefined) return { name: text };
  if (format === 'host') return serviceOfHost(text);
  if (format === 'image-stream') return { name: text.replace(/[:@].*/, '') };
  if (format === 'service-account-user') return accountOfUser(text);
  const [first = '', second] = text.split('/');
  if (second !== undefined) return { namespace: first === '.' ? undefined : first, name: second };
  if (format === 'namespace/name') return { name: text };
  // Istio still reads its older form, `name.namespace`, with or without a domain.
  const [name = '', namespace] = text.split('.');
  return { name, namespace };
}

/** The ServiceAccount that a user name stands for. Any other user is no object in the cluster. */
function accountOfUser(user: string): Name | undefined {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(user) ?? [];
  return name === undefined ? undefined : { name, namespace };
}

/** The Service that a host name means. Any name but a short or a full one lies outside the cluster. */
export function serviceOfHost(host: string): Name | undefined {
  const [, name, namespace] = /^([\w-]+)(?:\.([\w-]+)\.svc\.cluster\.local)?$/.exec(host) ?? [];
  return name === undefined ? undefined : { name, namespace };
}
