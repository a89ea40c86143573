import { Errors, Flags, type Interfaces } from '@oclif/core';
import { TOKEN_VARIABLE } from '../core/devfile/conventions.js';
import { parseDuration } from '../core/objects/duration.js';
import { UserError } from '../core/objects/errors.js';
import type { SourceOptions } from '../core/sources/types.js';

/** For a flag that may be given again. Without the second option it would swallow the arguments after it. */
export const repeatable = { multiple: true, multipleNonGreedy: true } as const;

export const definitionsFlag = Flags.string({
  summary: 'Folder or file of your own OAM definitions, which win over the built-in ones.',
  helpValue: 'DIR',
  ...repeatable,
});

export const outputFlag = Flags.string({ char: 'o', summary: 'Path to write to.', helpValue: 'PATH' });

export const kubeconfigFlag = Flags.string({
  summary: 'Kubeconfig file. Default: $KUBECONFIG, else ~/.kube/config.',
  helpValue: 'FILE',
  helpGroup: 'CLUSTER',
});

export const clusterFlags = {
  kubeconfig: kubeconfigFlag,
  context: Flags.string({
    summary: 'Kubeconfig context. Default: the current one.',
    helpValue: 'NAME',
    helpGroup: 'CLUSTER',
  }),
};

/** What flattening a devfile needs, whether to print it or to render it. */
export const devfileFlags = {
  var: Flags.string({
    summary: 'Set a devfile variable.',
    helpValue: 'NAME=VALUE',
    helpGroup: 'DEVFILE',
    ...repeatable,
  }),
  registry: Flags.string({
    summary: 'Devfile registry for parents that have an id and no registryUrl.',
    helpValue: 'URL',
    helpGroup: 'DEVFILE',
    ...repeatable,
  }),
};

export const sourceFlags = {
  file: Flags.string({
    char: 'f',
    summary: 'Source: a file, a folder, or - for standard input. Default: the project in this folder.',
    helpValue: 'PATH',
    ...repeatable,
  }),
  namespace: Flags.string({ char: 'n', summary: 'Namespace for objects that name none.', helpValue: 'NAME' }),
  env: Flags.string({
    summary: 'Environment to work on, as `keelson env list` names it.',
    helpValue: 'NAME',
  }),
  offline: Flags.boolean({ summary: 'Fetch no remote chart, base or repository.', env: 'KEELSON_OFFLINE' }),
  definitions: definitionsFlag,
  name: Flags.string({ summary: "Release name of a chart. Default: the chart's name.", helpValue: 'NAME' }),
  values: Flags.string({
    summary: 'Values file for the charts. Later ones win.',
    helpValue: 'FILE',
    helpGroup: 'HELM',
    ...repeatable,
  }),
  set: Flags.string({
    summary: 'Set a chart value, as for helm. It wins over the values files.',
    helpValue: 'KEY=VALUE',
    helpGroup: 'HELM',
    ...repeatable,
  }),
  'kubernetes-version': Flags.string({
    summary: 'Kubernetes version to render charts for, where no cluster tells it.',
    helpValue: 'VERSION',
    helpGroup: 'HELM',
  }),
  ...devfileFlags,
  deploy: Flags.boolean({
    summary: "Render what the devfile's deploy command applies, instead of its development pod.",
    helpGroup: 'DEVFILE',
  }),
  domain: Flags.string({
    summary: "Give the devfile's public endpoints an Ingress under this domain.",
    helpValue: 'DOMAIN',
    helpGroup: 'DEVFILE',
  }),
  'pod-security': Flags.option({ options: ['restricted'] as const })({
    summary: "Make the devfile's pods meet this Pod Security level.",
    helpGroup: 'DEVFILE',
  }),
};

type SourceFlagValues = Partial<Interfaces.InferredFlags<typeof sourceFlags>> & {
  kubeconfig?: string;
  context?: string;
};

export function sourceOptions(flags: SourceFlagValues): SourceOptions {
  const readsStdin = flags.file?.includes('-') && !process.stdin.isTTY;
  return {
    files: flags.file,
    cwd: process.cwd(),
    stdin: readsStdin ? process.stdin : undefined,
    namespace: flags.namespace,
    environment: flags.env,
    offline: flags.offline,
    definitions: flags.definitions,
    name: flags.name,
    values: flags.values,
    set: flags.set,
    kubernetesVersion: flags['kubernetes-version'],
    devfile: {
      deploy: flags.deploy,
      domain: flags.domain,
      podSecurity: flags['pod-security'],
      variables: parseAssignments('var', flags.var),
      registries: flags.registry,
      registryToken: registryToken(),
    },
    cluster: { kubeconfig: flags.kubeconfig, context: flags.context },
  };
}

/** A token comes from the environment, since other users can see a command line. */
export function registryToken(): string | undefined {
  return process.env[TOKEN_VARIABLE];
}

/** The values of a repeatable `--flag NAME=VALUE`. */
export function parseAssignments(flag: string, assignments: readonly string[] = []): Record<string, string> {
  const pairs = assignments.map((assignment) => {
    const equals = assignment.indexOf('=');
    if (equals < 1) {
      throw new UserError(`--${flag} takes NAME=VALUE, but got "${assignment}".`, {
        code: 'usage',
        next: `Write --${flag} ${assignment || 'NAME'}=VALUE.`,
      });
    }
    return [assignment.slice(0, equals), assignment.slice(equals + 1)];
  });
  return Object.fromEntries(pairs);
}

/** Gives milliseconds. */
export const durationFlag = Flags.custom<number>({
  async parse(text) {
    const milliseconds = parseDuration(text);
    if (milliseconds === undefined)
      throw new Errors.CLIError(`Expected a duration such as 90s or 5m, but got "${text}".`);
    return milliseconds;
  },
});
