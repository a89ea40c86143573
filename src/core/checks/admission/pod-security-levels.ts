/** The Pod Security Standards. A subject's `minor` is here the version of the standard. */
import type { Field } from './field.js';
import { containersIn } from './rules/pods.js';

export interface Violation {
  field: Field;
  /** Continues the field's path, as in "cannot be true". */
  demand: string;
}

const BASELINE_CAPABILITIES = [
  'AUDIT_WRITE',
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'KILL',
  'MKNOD',
  'NET_BIND_SERVICE',
  'SETFCAP',
  'SETGID',
  'SETPCAP',
  'SETUID',
  'SYS_CHROOT',
];

/** With the minor version that first allows each. */
const SAFE_SYSCTLS = new Map([
  ['kernel.shm_rmid_forced', 0],
  ['net.ipv4.ip_local_port_range', 0],
  ['net.ipv4.ip_unprivileged_port_start', 0],
  ['net.ipv4.ping_group_range', 0],
  ['net.ipv4.tcp_syncookies', 0],
  ['net.ipv4.ip_local_reserved_ports', 27],
  ['net.ipv4.tcp_fin_timeout', 29],
  ['net.ipv4.tcp_keepalive_intvl', 29],
  ['net.ipv4.tcp_keepalive_probes', 29],
  ['net.ipv4.tcp_keepalive_time', 29],
  ['net.ipv4.tcp_rmem', 32],
  ['net.ipv4.tcp_wmem', 32],
]);

const SELINUX_TYPES = ['container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t'];
const PROFILE_TYPES = ['RuntimeDefault', 'Localhost'];
const APP_ARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';

const RESTRICTED_VOLUMES = [
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

/** `pod` is a Pod or a pod template. */
export function violationsOf(pod: Field, level: 'baseline' | 'restricted'): Violation[] {
  const spec = pod.get('spec');
  const violations = [
    ...hostAccess(spec),
    ...privileges(pod),
    ...(level === 'restricted' ? hardening(spec) : []),
  ];
  // Some fields are restricted by both levels. The stricter level comes last.
  return [...new Map(violations.map((violation) => [violation.field.path.join('.'), violation])).values()];
}

function those(fields: readonly Field[], isWrong: (field: Field) => unknown, demand: string): Violation[] {
  return fields.filter(isWrong).map((field) => ({ field, demand }));
}

function notTrue(fields: readonly Field[]): Violation[] {
  return those(fields, ({ value }) => value === true, 'cannot be true');
}

function notSet(fields: readonly Field[]): Violation[] {
  return those(fields, ({ isSet, value }) => isSet && value !== 0, 'cannot be set');
}

function among(fields: readonly Field[], allowed: readonly string[]): Violation[] {
  const demand = `must be ${allowed.length > 1 ? 'one of ' : ''}${allowed.join(', ')}`;
  return those(
    fields,
    ({ key, text }) => (text !== '' || typeof key === 'number') && !allowed.includes(text),
    demand,
  );
}

/** A field of each container's security context. */
function ofContainers(spec: Field, ...path: string[]): Field[] {
  return containersIn(spec).map((container) => container.at('securityContext', ...path));
}

/** A field of the pod's security context, and of each container's. */
function ofAll(spec: Field, ...path: string[]): Field[] {
  return [spec.at('securityContext', ...path), ...ofContainers(spec, ...path)];
}

function addedCapabilities(spec: Field): Field[] {
  return ofContainers(spec, 'capabilities', 'add').flatMap(({ items }) => items);
}

function hostAccess(spec: Field): Violation[] {
  const containers = containersIn(spec);
  const handlers = containers.flatMap((container) => [
    ...['livenessProbe', 'readinessProbe', 'startupProbe'].map((name) => container.get(name)),
    ...container.get('lifecycle').entries,
  ]);
  const hosts = handlers.flatMap((handler) => [
    handler.at('httpGet', 'host'),
    handler.at('tcpSocket', 'host'),
  ]);
  return [
    ...notTrue(['hostNetwork', 'hostPID', 'hostIPC'].map((name) => spec.get(name))),
    ...notTrue(ofAll(spec, 'windowsOptions', 'hostProcess')),
    ...notSet(spec.get('volumes').each('hostPath')),
    ...notSet(containers.flatMap((container) => container.get('ports').each('hostPort'))),
    ...notSet(spec.subject.minor >= 34 ? hosts : []),
  ];
}

function privileges(pod: Field): Violation[] {
  const spec = pod.get('spec');
  const sysctls = spec.at('securityContext', 'sysctls').each('name');
  const annotations = pod.at('metadata', 'annotations').entries;
  const appArmor = annotations.filter(({ name }) => name.startsWith(APP_ARMOR_ANNOTATION));
  return [
    ...notTrue(ofContainers(spec, 'privileged')),
    ...among(addedCapabilities(spec), BASELINE_CAPABILITIES),
    ...among(ofContainers(spec, 'procMount'), ['Default']),
    ...among(ofAll(spec, 'seccompProfile', 'type'), PROFILE_TYPES),
    ...among(ofAll(spec, 'appArmorProfile', 'type'), PROFILE_TYPES),
    ...those(
      appArmor,
      ({ text }) => !/^(runtime\/default$|localhost\/|$)/.test(text),
      'must be runtime/default',
    ),
    ...among(ofAll(spec, 'seLinuxOptions', 'type'), SELINUX_TYPES),
    ...notSet([...ofAll(spec, 'seLinuxOptions', 'user'), ...ofAll(spec, 'seLinuxOptions', 'role')]),
    ...those(
      sysctls,
      ({ text }) => (SAFE_SYSCTLS.get(text) ?? Infinity) > spec.subject.minor,
      'must be a safe sysctl',
    ),
  ];
}

function hardening(spec: Field): Violation[] {
  const { minor } = spec.subject;
  const sources = spec
    .get('volumes')
    .items.flatMap(({ entries }) => entries.filter(({ name }) => name !== 'name'));
  const isLinux = spec.at('os', 'name').text !== 'windows' || minor < 25;
  return [
    ...notSet(sources.filter(({ name }) => !RESTRICTED_VOLUMES.includes(name))),
    ...those(ofAll(spec, 'runAsNonRoot'), ({ value }) => value === false, 'must be true'),
    ...setForEveryContainer(spec, ['runAsNonRoot'], 'must be true'),
    ...those(minor >= 23 ? ofAll(spec, 'runAsUser') : [], ({ value }) => value === 0, 'cannot be 0'),
    ...(isLinux ? linuxHardening(spec) : []),
  ];
}

function linuxHardening(spec: Field): Violation[] {
  const { minor } = spec.subject;
  const keepsSome = ({ items }: Field): boolean => !items.some(({ text }) => text === 'ALL');
  const capabilities = [
    ...those(ofContainers(spec, 'capabilities', 'drop'), keepsSome, 'must include ALL'),
    ...among(addedCapabilities(spec), ['NET_BIND_SERVICE']),
  ];
  const seccomp = setForEveryContainer(
    spec,
    ['seccompProfile', 'type'],
    'must be RuntimeDefault or Localhost',
  );
  return [
    ...those(ofContainers(spec, 'allowPrivilegeEscalation'), ({ value }) => value !== false, 'must be false'),
    ...(minor >= 19 ? seccomp : []),
    ...(minor >= 22 ? capabilities : []),
  ];
}

/** A setting that the pod may make for all its containers. Where one lacks it, the pod's is reported. */
function setForEveryContainer(spec: Field, path: string[], demand: string): Violation[] {
  const isEverywhere = ofContainers(spec, ...path).every(({ isSet }) => isSet);
  return those([spec.at('securityContext', ...path)], ({ isSet }) => !isSet && !isEverywhere, demand);
}
