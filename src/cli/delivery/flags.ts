import { Flags, type Interfaces } from '@oclif/core';
import type { Images } from '../../core/plan/images.js';
import { clusterFlags, durationFlag, parseAssignments, repeatable, sourceFlags } from '../flags.js';
import { rulesFlags } from '../rules-flags.js';

const GUARDS = 'GUARD';
const RUN = 'RUN';

function inGroup<T extends Interfaces.FlagInput>(helpGroup: string, flags: T): T {
  return Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, { ...flag, helpGroup }])) as T;
}

/** What tells which app is meant, and where. */
export const appFlags = {
  ...sourceFlags,
  name: {
    ...sourceFlags.name,
    summary:
      "The app's name. Default: that in keelson.yaml, or that of the chart, Appfile, Application or devfile.",
  },
  namespace: {
    ...sourceFlags.namespace,
    summary: "The app's namespace, which also takes the objects that name none.",
  },
  ...clusterFlags,
};

export const removalFlags = {
  ...inGroup('REFERENCE', rulesFlags),
  force: Flags.boolean({
    summary: 'Go ahead even if that breaks a reference, or deletes what is still in use.',
    helpGroup: GUARDS,
  }),
  'delete-data': Flags.boolean({
    summary: 'Also delete claims, volumes, namespaces and CRDs, with all that they hold.',
    helpGroup: GUARDS,
  }),
};

export const changeFlags = {
  ...removalFlags,
  adopt: Flags.boolean({
    summary: 'Take over objects that another app, or nobody, owns.',
    helpGroup: GUARDS,
  }),
  replace: Flags.boolean({
    summary: 'Delete and create again an object whose change cannot be made in place.',
    helpGroup: GUARDS,
  }),
};

export const releaseFlags = {
  image: Flags.string({
    summary: 'Run another image in the containers that have this name, or whose image has it.',
    helpValue: 'NAME=REF',
    ...repeatable,
  }),
  'show-created': Flags.boolean({ summary: 'Show the content of each object that the plan creates.' }),
  ...changeFlags,
  'allow-empty': Flags.boolean({
    summary: 'Accept sources with no objects, and prune everything.',
    helpGroup: GUARDS,
  }),
  'create-namespace': Flags.boolean({
    summary: "Create the app's namespace if it is missing. The app does not own it.",
    helpGroup: GUARDS,
  }),
};

export const runFlags = inGroup(RUN, {
  yes: Flags.boolean({ char: 'y', summary: 'Do not ask. Needed where there is no terminal.' }),
  wait: Flags.boolean({
    summary: 'Wait for health, and for deletions to end.',
    default: true,
    allowNo: true,
  }),
  timeout: durationFlag({
    summary: 'The longest that any one wait may take.',
    helpValue: 'DURATION',
    default: 300_000,
    defaultHelp: async () => '5m',
  }),
});

export const messageFlag = Flags.string({
  char: 'm',
  summary: 'Why this revision is shipped, for the history.',
  helpValue: 'TEXT',
  helpGroup: RUN,
});

export const upFlags = {
  ...appFlags,
  'dry-run': Flags.boolean({ summary: 'Print the Application and the objects. Needs no cluster.' }),
  ...releaseFlags,
  ...runFlags,
  message: messageFlag,
  'rollback-on-failure': Flags.boolean({
    summary: 'If the run fails, return to the last good revision.',
    helpGroup: RUN,
    exclusive: ['dry-run'],
  }),
  plan: Flags.string({
    summary: 'Apply a plan that `diff --output` saved, and refuse if anything has changed since.',
    helpValue: 'FILE',
    helpGroup: RUN,
    exclusive: [
      'dry-run',
      'controller',
      'image',
      'force',
      'adopt',
      'replace',
      'delete-data',
      'allow-empty',
      'create-namespace',
    ],
  }),
  ...inGroup('OAM', {
    resume: Flags.boolean({
      summary: 'Go on with a suspended workflow.',
      exclusive: ['dry-run', 'controller'],
    }),
    'skip-build': Flags.boolean({ summary: 'Do not build the images of an Appfile or a devfile.' }),
    controller: Flags.boolean({
      summary: 'Hand the Application to a KubeVela controller, and write .vela/deploy.yaml.',
    }),
    'oam-version': Flags.option({ options: ['v1beta1', 'v1alpha2'] as const })({
      summary: 'API version of the Application, for --controller and --dry-run.',
      relationships: [{ type: 'some', flags: ['controller', 'dry-run'] }],
    }),
  }),
};

export function imagesOf({ image }: PlanFlags): Images | undefined {
  return image && parseAssignments('image', image);
}

export type AppFlags = Partial<Interfaces.InferredFlags<typeof appFlags>>;
export type PlanFlags = AppFlags & Partial<Interfaces.InferredFlags<typeof releaseFlags>>;
export type RunFlags = PlanFlags & Interfaces.InferredFlags<typeof runFlags>;
export type UpFlags = Interfaces.InferredFlags<typeof upFlags>;
