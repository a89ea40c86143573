import { Flags, type Interfaces } from '@oclif/core';
import { clusterFlags, durationFlag, sourceFlags } from '../flags.js';
import { rulesFlags } from '../rules-flags.js';

const GUARDS = 'GUARD';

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
  ...rulesFlags,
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

export const runFlags = {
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
};

export type AppFlags = Partial<Interfaces.InferredFlags<typeof appFlags>>;
export type PlanFlags = AppFlags & Partial<Interfaces.InferredFlags<typeof releaseFlags>>;
export type RunFlags = PlanFlags & Interfaces.InferredFlags<typeof runFlags>;
