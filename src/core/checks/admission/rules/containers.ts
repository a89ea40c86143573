import type { Field } from '../field.js';
import {
  DATA_KEY,
  DNS_LABEL,
  DNS_SUBDOMAIN,
  type Format,
  PORT_NAME,
  QUALIFIED_NAME,
  RELATIVE_PATH,
} from '../formats.js';
import {
  atMostOne,
  exactlyOne,
  forbidden,
  hasFormat,
  inRange,
  notNegative,
  oneOf,
  portNumber,
  portNumberOrName,
  type Rules,
  required,
  requiredOnlyIf,
  unique,
} from './assertions.js';

export const LARGEST_ID = 2 ** 31 - 1;
const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'];

const ENV_NAME: Format = {
  description: 'printable ASCII without "="',
  test: (text) => /^[ -<>-~]+$/.test(text),
};
const ENV_NAME_BEFORE_1_32: Format = {
  description: 'letters, digits, "_", "-" and ".", not starting with a digit',
  test: (text) => /^[-._a-zA-Z][-.\w]*$/.test(text),
};
const HEADER_NAME: Format = {
  description: 'letters, digits and "-"',
  test: (text) => /^[-A-Za-z0-9]+$/.test(text),
};

/** The server checks the name as it would a prefix, which may end with a dash. */
const SOURCE_NAME: Format = {
  ...DNS_SUBDOMAIN,
  test: (text) => DNS_SUBDOMAIN.test(text.replace(/.-$/, 'a')),
};

export const METADATA_FIELDS = ['metadata.name', 'metadata.namespace', 'metadata.uid'];
const ENV_FIELDS = [
  ...METADATA_FIELDS,
  'spec.nodeName',
  'spec.serviceAccountName',
  'status.hostIP',
  'status.hostIPs',
  'status.podIP',
  'status.podIPs',
];

/** Checks what the downward API is asked for: one of `allowed`, or one label or annotation. */
export function checkFieldRef(fieldRef: Field, allowed: readonly string[]): void {
  oneOf(fieldRef.get('apiVersion'), ['v1']);
  const path = fieldRef.get('fieldPath');
  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(path.text) ?? [];
  if (map === undefined) {
    // This is an old name of spec.nodeName.
    if (path.text !== 'spec.host') oneOf(path, allowed);
  } else if (!QUALIFIED_NAME.test(map === 'labels' ? key : key.toLowerCase())) {
    path.report('values/invalid', `must name a key that is ${QUALIFIED_NAME.description}`);
  }
}

function checkEnvName(name: Field): void {
  hasFormat(name, name.subject.minor < 32 ? ENV_NAME_BEFORE_1_32 : ENV_NAME);
}

function checkKeySelector(selector: Field): void {
  hasFormat(selector.get('name'), DNS_SUBDOMAIN);
  hasFormat(selector.get('key'), DATA_KEY);
}

function checkProfile(profile: Field): void {
  requiredOnlyIf(
    profile.get('localhostProfile'),
    profile.get('type').text === 'Localhost',
    'type is Localhost',
  );
}

function checkRestartPolicy(container: Field): void {
  const policy = container.get('restartPolicy');
  const { minor } = container.subject;
  // 1.34 began to give every container a policy of its own, behind a feature gate.
  if (container.parent?.key !== 'initContainers') {
    if (minor < 34) forbidden(policy, 'on a container that is not an init container');
  } else if (policy.isSet) {
    if (minor <= 34) oneOf(policy, ['Always']);
  } else {
    for (const name of [...PROBES, 'lifecycle']) {
      forbidden(container.get(name), 'on an init container without restartPolicy: Always');
    }
  }
}

export const CONTAINER_RULES: Rules = {
  'core.v1.Container'(container) {
    hasFormat(container.get('name'), DNS_LABEL);
    unique(container.get('ports').each('name'));
    unique(container.get('volumeMounts').each('mountPath'));
    unique(container.get('volumeDevices').each('devicePath'));
    unique(container.get('resizePolicy').each('resourceName'));
    checkRestartPolicy(container);
    if (container.at('securityContext', 'privileged').value === true) return;
    for (const propagation of container.get('volumeMounts').each('mountPropagation')) {
      if (propagation.text !== 'Bidirectional') continue;
      propagation.report('values/conflict', 'can be Bidirectional only in a privileged container');
    }
  },

  'core.v1.ContainerPort'(port) {
    hasFormat(port.get('name'), PORT_NAME);
    portNumber(port.get('containerPort'));
    inRange(port.get('hostPort'), 0, 65_535);
  },

  'core.v1.ContainerResizePolicy'(policy) {
    // Older versions drop it unless a feature gate is on.
    if (policy.subject.minor < 33) return;
    oneOf(policy.get('resourceName'), ['cpu', 'memory']);
    oneOf(policy.get('restartPolicy'), ['NotRequired', 'RestartContainer']);
  },

  'core.v1.EnvVar'(variable) {
    checkEnvName(variable.get('name'));
    atMostOne(variable, ['value', 'valueFrom']);
  },

  'core.v1.EnvVarSource'(source) {
    if (source.get('fileKeyRef').isSet) return;
    exactlyOne(source, ['configMapKeyRef', 'secretKeyRef', 'fieldRef', 'resourceFieldRef']);
    checkFieldRef(source.get('fieldRef'), ENV_FIELDS);
  },

  'core.v1.ConfigMapKeySelector': checkKeySelector,
  'core.v1.SecretKeySelector': checkKeySelector,

  'core.v1.EnvFromSource'(source) {
    checkEnvName(source.get('prefix'));
    exactlyOne(source, ['configMapRef', 'secretRef']);
    hasFormat(source.at('configMapRef', 'name'), SOURCE_NAME);
    hasFormat(source.at('secretRef', 'name'), SOURCE_NAME);
  },

  'core.v1.VolumeMount'(mount) {
    atMostOne(mount, ['subPath', 'subPathExpr']);
    hasFormat(mount.get('subPath'), RELATIVE_PATH);
    hasFormat(mount.get('subPathExpr'), RELATIVE_PATH);
    const recursive = mount.get('recursiveReadOnly');
    oneOf(recursive, ['Disabled', 'IfPossible', 'Enabled']);
    if (recursive.text !== 'Disabled' && mount.get('readOnly').value !== true) {
      forbidden(recursive, 'unless readOnly is true');
    }
  },

  'core.v1.Probe'(probe) {
    exactlyOne(probe, ['httpGet', 'tcpSocket', 'exec', 'grpc']);
    notNegative(
      probe,
      'initialDelaySeconds',
      'timeoutSeconds',
      'periodSeconds',
      'successThreshold',
      'failureThreshold',
    );
    const gracePeriod = probe.get('terminationGracePeriodSeconds');
    const successes = probe.get('successThreshold');
    inRange(gracePeriod, 1);
    if (probe.key === 'readinessProbe') forbidden(gracePeriod, 'on a readiness probe');
    else if ((successes.number ?? 1) > 1)
      successes.report('values/range', 'must be 1, except in a readiness probe');
  },

  'core.v1.LifecycleHandler': (handler) => exactlyOne(handler, ['exec', 'httpGet', 'tcpSocket', 'sleep']),

  'core.v1.ExecAction': (action) => required(action.get('command')),

  'core.v1.HTTPGetAction'(action) {
    portNumberOrName(action.get('port'));
    for (const name of action.get('httpHeaders').each('name')) hasFormat(name, HEADER_NAME);
  },

  'core.v1.TCPSocketAction': (action) => portNumberOrName(action.get('port')),
  'core.v1.GRPCAction': (action) => portNumber(action.get('port')),

  'core.v1.SecurityContext'(context) {
    inRange(context.get('runAsUser'), 0, LARGEST_ID);
    inRange(context.get('runAsGroup'), 0, LARGEST_ID);
    const escalation = context.get('allowPrivilegeEscalation');
    const isAdmin = context.at('capabilities', 'add').items.some(({ text }) => text === 'CAP_SYS_ADMIN');
    if (escalation.value === false && (isAdmin || context.get('privileged').value === true)) {
      escalation.report(
        'values/conflict',
        'cannot be false in a container that is privileged or has CAP_SYS_ADMIN',
      );
    }
  },

  'core.v1.AppArmorProfile': checkProfile,

  'core.v1.SeccompProfile'(profile) {
    const path = profile.get('localhostProfile');
    hasFormat(path, RELATIVE_PATH);
    if (path.value !== '') checkProfile(profile);
  },
};
